// The planner, for a descriptor that is checked already; and its steps that need no sizes, which
// candidates.cpp takes too.
#pragma once

#include <clfold/plan.hpp>

namespace clfold {

/// `dsts` is destinations(desc).
Plan plan(const ReductionDesc& desc, const std::vector<TensorDesc>& dsts, const Target& target,
          const Pins& pins);

/// For a reduction over axes, whose computation is `what`.
Plan plan_dense(Nest nest, const KernelConfig& what, const Target& target, const Pins& pins,
                Order order);

/// The half of the key that says what is computed, but for the ranks.
KernelConfig computation(const ReductionDesc& desc, const std::vector<TensorDesc>& dsts,
                         const Target& target);

inline constexpr std::int64_t most_splits = 65535;  ///< the second dimension of an NVIDIA grid

/// For the nest's offsets and outputs, and for counting to `count`.
int choose_index_bits(const Nest& nest, const Pins& pins, std::int64_t count);

/// Rounds the ranks of a nest up to one of a few, so that few kernels serve all shapes.
void choose_ranks(KernelConfig& config, std::size_t kept, std::size_t reduced, const Pins& pins);

/// Starts from the pins and the smallest sizes, and checks the pins before anything divides by one.
void choose_group(KernelConfig& config, const Target& target, const Pins& pins);

/// Sets how groups merge if they share outputs, and returns why.
std::string_view choose_merge(KernelConfig& config, const Target& target, Order order);

/// Reading single elements is slow on a GPU anyway, so one kernel serves the lower ranks too.
void generalise_if_scalar(KernelConfig& config);

void set_merge(KernelConfig& config, GlobalAcc merge);

/// Whether the planner may give an `ordered` merge of many states to a second launch instead.
bool can_hand_over(const KernelConfig& config);

}  // namespace clfold
