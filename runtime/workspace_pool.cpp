#include "workspace_pool.hpp"

#include <algorithm>
#include <bit>

#include "buffer.hpp"

namespace clfold {
namespace {

constexpr std::size_t least_bytes = 4 << 10;
constexpr std::size_t most_kept = 32;
constexpr std::size_t most_kept_bytes = 32 << 20;

bool is_free(const Loan& workspace, cl_command_queue queue) {
  if (workspace.done() == nullptr) return workspace.queue() == queue;
  cl_int status = CL_QUEUED;
  workspace.done.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
  return status == CL_COMPLETE;
}

}  // namespace

bool is_out_of_order(cl_command_queue queue) {
  cl_command_queue_properties properties = 0;
  check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr),
        "inspecting a queue");
  return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

Loan WorkspacePool::take(cl_command_queue queue, std::size_t bytes) {
  Loan workspace;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        kept_, [&](const Loan& kept) { return kept.bytes >= bytes && is_free(kept, queue); });
    if (found != kept_.end()) {
      workspace = std::move(*found);
      kept_.erase(found);
    }
  }
  if (workspace.bytes == 0) {
    workspace.bytes = only_bytes_ > 0 ? only_bytes_ : std::max(std::bit_ceil(bytes), least_bytes);
    workspace.buffer =
        zeroed_ ? make_zeros(context_, workspace.bytes, "a workspace")
                : make_buffer(context_, CL_MEM_READ_WRITE, workspace.bytes, nullptr, "a workspace");
  }
  if (workspace.queue() != queue) workspace.queue = cl::CommandQueue(queue, true);
  workspace.done = cl::Event();
  return workspace;
}

void WorkspacePool::give_back(Loan workspace) {
  // Released after the lock: OpenCL frees a buffer only when its kernels have ended.
  std::list<Loan> dropped;
  const std::scoped_lock lock(mutex_);
  kept_.push_front(std::move(workspace));
  std::size_t count = 0;
  std::size_t bytes = 0;
  const auto first_dropped = std::ranges::find_if(kept_, [&](const Loan& kept) {
    bytes += kept.bytes;
    return ++count > most_kept || bytes > std::max(most_kept_bytes, 2 * only_bytes_);
  });
  dropped.splice(dropped.end(), kept_, first_dropped, kept_.end());
}

}  // namespace clfold
