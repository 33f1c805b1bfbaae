#pragma once

#include <list>
#include <mutex>

#include "status.hpp"

namespace clfold {

/// Device memory that holds zeros whenever no kernel is using it, and who used it last.
struct Loan {
  cl::Buffer buffer;
  std::size_t bytes = 0;
  cl::CommandQueue queue;  ///< retained, so that no new queue can take its address
  cl::Event done;          ///< of the last launch; needed only if the queue is out of order
};

/// Lends workspaces so that no two kernels that can run at once share one. An in-order queue gets
/// its own back, which costs no event; an out-of-order queue gets one whose last launch has ended.
class WorkspacePool {
 public:
  explicit WorkspacePool(cl::Context context) : context_(std::move(context)) {}
  /// For workspaces of one size, however large. Unless `zeroed`, they may hold anything.
  WorkspacePool(cl::Context context, std::size_t bytes, bool zeroed)
      : context_(std::move(context)), only_bytes_(bytes), zeroed_(zeroed) {}

  Loan take(cl_command_queue queue, std::size_t bytes);

  /// Call once every launch is enqueued. After a failure let the workspace go: it may be dirty.
  void give_back(Loan workspace);

 private:
  cl::Context context_;
  std::size_t only_bytes_ = 0;
  bool zeroed_ = true;
  std::mutex mutex_;
  std::list<Loan> kept_;  ///< most recently used first
};

bool is_out_of_order(cl_command_queue queue);

}  // namespace clfold
