#pragma once

#include <list>
#include <mutex>

#include "device.hpp"

namespace clfold::runtime {

/// Device memory that holds zeros whenever no kernel is using it, and who used it last.
struct Loan {
  Shared<Buffer> buffer;
  std::size_t bytes = 0;
  Shared<Queue> queue;  ///< retained, so that no new queue can take its address
  Shared<Event> done;   ///< of the last launch; needed only if the queue is out of order
};

/// Lends workspaces so that no two kernels that can run at once share one. An in-order queue gets
/// its own back, which costs no event; an out-of-order queue gets one whose last launch has ended.
class WorkspacePool {
 public:
  /// The device must outlive the pool.
  explicit WorkspacePool(Device& device) : device_(device) {}
  /// For workspaces of one size, however large. Unless `zeroed`, they may hold anything.
  WorkspacePool(Device& device, std::size_t bytes, bool zeroed)
      : device_(device), only_bytes_(bytes), zeroed_(zeroed) {}

  Loan take(Queue queue, std::size_t bytes);

  /// Call once every launch is enqueued. After a failure let the workspace go: it may be dirty.
  void give_back(Loan workspace);

 private:
  Device& device_;
  std::size_t only_bytes_ = 0;
  bool zeroed_ = true;
  std::mutex mutex_;
  std::list<Loan> kept_;  ///< most recently used first
};

}  // namespace clfold::runtime
