#pragma once

#include <list>
#include <mutex>

#include "device.hpp"

namespace clfold::runtime {

/// A workspace, and the queue that used it last.
struct Loan {
  Shared<Buffer> buffer;
  std::size_t bytes = 0;
  std::uint64_t queue = 0;   ///< its identity
  Shared<Queue> retained{};  ///< so that no new queue can take that identity
  Shared<Event> done{};      ///< of the last launch; needed only if the queue is out of order
};

/// Lends workspaces so that no two kernels that can run at once share one. An in-order queue gets
/// its last workspace back, which costs no event. Other queues get one whose last launch has ended.
class WorkspacePool {
 public:
  /// The device must outlive the pool. With `only_bytes`, all workspaces have that size, however
  /// large. Unless `zeroed`, they may hold anything.
  explicit WorkspacePool(Device& device, std::size_t only_bytes = 0, bool zeroed = true)
      : device_(device), only_bytes_(only_bytes), zeroed_(zeroed) {}

  Loan take(Queue queue, std::size_t bytes);

  /// Call once every launch is enqueued. After a failure let the workspace go: it may be dirty.
  void give_back(Loan workspace);

 private:
  Device& device_;
  std::size_t only_bytes_;
  bool zeroed_;
  std::mutex mutex_;
  std::list<Loan> kept_;  ///< most recently used first
};

}  // namespace clfold::runtime
