#pragma once

#include <clfold/key.hpp>

namespace clfold {

/// Refuses, with the reason, a key for which there is no kernel on this target.
void check_key(const KernelConfig& config, const Target& target);

/// Refuses a schedule that does not read the inputs of such a problem.
void check_pinned_job(Schedule schedule, Grouping grouping);

/// What follows from the schedule and the merge.
Emit emit_of(const KernelConfig& config);

/// Why this computation cannot merge by atomics on this target; empty if it can.
std::string_view atomic_obstacle(const KernelConfig& config, const Target& target);

/// Whether the kernel takes its source to be aligned, so that a call at another byte offset needs
/// the key with Load::unaligned. A kernel with several inputs tests each address itself.
bool has_unaligned_twin(const KernelConfig& config);

/// The key without its launch values. Keys that agree here have the same source.
KernelConfig source_key(KernelConfig config);

}  // namespace clfold
