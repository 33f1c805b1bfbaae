#include "workspace_pool.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clfold::runtime {
namespace {

constexpr std::size_t least_bytes = 4 << 10;
constexpr std::size_t most_kept = 32;
constexpr std::size_t most_kept_bytes = 32 << 20;

}  // namespace

Loan WorkspacePool::take(Queue queue, std::size_t bytes) {
  const std::uint64_t identity = device_.identity(queue);
  Loan workspace;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(kept_, [&](const Loan& kept) {
      return kept.bytes >= bytes &&
             (kept.done ? device_.is_complete(kept.done.get()) : kept.queue == identity);
    });
    if (found != kept_.end()) {
      workspace = std::move(*found);
      kept_.erase(found);
    }
  }
  if (workspace.bytes == 0) {
    workspace.bytes = only_bytes_ > 0 ? only_bytes_ : std::max(std::bit_ceil(bytes), least_bytes);
    workspace.buffer = zeroed_ ? device_.allocate_zeros(workspace.bytes, "a workspace")
                               : device_.allocate(workspace.bytes, "a workspace");
  }
  if (std::exchange(workspace.queue, identity) != identity)
    workspace.retained = device_.retain(queue);
  workspace.done = nullptr;
  return workspace;
}

void WorkspacePool::give_back(Loan workspace) {
  // Released after the lock: a driver frees a buffer only when its kernels have ended.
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

}  // namespace clfold::runtime
