#include "workspace_pool.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <memory>

#include "buffer.hpp"

namespace clfold {
namespace {

constexpr std::size_t least_bytes = 4 << 10;
constexpr std::size_t most_kept = 32;
constexpr std::size_t most_kept_bytes = 32 << 20;

bool is_free(const Workspace& workspace, cl_command_queue queue) {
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

Workspace WorkspacePool::take(cl_command_queue queue, std::size_t bytes) {
  Workspace workspace;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        kept_, [&](const Workspace& kept) { return kept.bytes >= bytes && is_free(kept, queue); });
    if (found != kept_.end()) {
      workspace = std::move(*found);
      kept_.erase(found);
    }
  }
  if (workspace.bytes == 0) {
    workspace.bytes = only_bytes_ > 0 ? only_bytes_ : std::max(std::bit_ceil(bytes), least_bytes);
    const std::unique_ptr<void, void (*)(void*)> zeros(
        zeroed_ ? std::calloc(workspace.bytes, 1) : nullptr, std::free);
    if (zeroed_ && !zeros) check(CL_OUT_OF_HOST_MEMORY, "allocating a workspace");
    workspace.buffer =
        make_buffer(context_, CL_MEM_READ_WRITE | (zeroed_ ? CL_MEM_COPY_HOST_PTR : 0),
                    workspace.bytes, zeros.get(), "a workspace");
  }
  if (workspace.queue() != queue) workspace.queue = cl::CommandQueue(queue, true);
  workspace.done = cl::Event();
  return workspace;
}

void WorkspacePool::give_back(Workspace workspace) {
  // Released after the lock: OpenCL frees a buffer only when its kernels have ended.
  std::list<Workspace> dropped;
  const std::scoped_lock lock(mutex_);
  kept_.push_front(std::move(workspace));
  std::size_t count = 0;
  std::size_t bytes = 0;
  const auto first_dropped = std::ranges::find_if(kept_, [&](const Workspace& kept) {
    bytes += kept.bytes;
    return ++count > most_kept || bytes > std::max(most_kept_bytes, 2 * only_bytes_);
  });
  dropped.splice(dropped.end(), kept_, first_dropped, kept_.end());
}

}  // namespace clfold
