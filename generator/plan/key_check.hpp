// Refuses, with the reason, a key for which a target has no kernel.
#pragma once

#include <clfold/key.hpp>

namespace clfold {

/// Checks the half of the key that says what is computed. No other choice would mend a fault here.
void check_computation(const KernelConfig& config, const Target& target);

/// Checks the half of the key that says how. Throws Impossible.
void check_choices(const KernelConfig& config, const Target& target);

/// Throws Impossible unless the value is from 1 to `most`. `why` goes after "is impossible".
void check_range(std::string_view field, int value, int most, bool power_of_two,
                 std::string_view why);

/// Throws Impossible unless the schedule can read the sources of such a problem.
void check_pinnable(Schedule schedule, const KernelConfig& what);

/// The `emit` that follows from the key's schedule and merge.
Emit emit_of(const KernelConfig& config);

/// Why this computation cannot merge by atomics on this target; empty if it can.
std::string_view atomic_obstacle(const KernelConfig& config, const Target& target);

/// Whether the kernel takes its source to be aligned, so that a call at another byte offset needs
/// the key with Load::unaligned. A kernel with several inputs tests each address itself.
bool has_unaligned_twin(const KernelConfig& config);

/// The key without its launch values. Keys with the same source_key have the same source.
KernelConfig source_key(KernelConfig config);

}  // namespace clfold
