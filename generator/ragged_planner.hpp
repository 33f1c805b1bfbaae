// Plans for ragged data, and the steps of them that need no sizes, which candidates.cpp takes too.
#pragma once

#include <clfold/plan.hpp>

namespace clfold {

/// `what` is the computation, and the destination is not empty.
Plan plan_ragged(const Nest& nest, const KernelConfig& what, const Target& target, const Pins& pins,
                 Order order);

/// Whether the rows of keys must be sorted, since they may not or cannot meet in atomics.
bool must_sort(const KernelConfig& what, const Target& target, const Pins& pins, Order order);

/// Completes a key that has its ranks and index_bits, for one of the schedules of ragged data.
KernelConfig ragged_key(KernelConfig config, Schedule schedule, bool vectors, const Target& target,
                        const Pins& pins);

/// The kernel that finishes the results of that `main` key, given as for ragged_key.
KernelConfig finishing_key(KernelConfig config, Schedule main, const Target& target);
/// The kernel that sorts the keys. It is the same for all operators.
KernelConfig sorting_key(const KernelConfig& config, const Target& target);

}  // namespace clfold
