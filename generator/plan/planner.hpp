// From a checked descriptor to a plan, by the family that takes it.
#pragma once

#include "families/family.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {

Plan plan(const CheckedDesc& checked, const Target& target, const Pins& pins);

/// The half of the key that says what is computed, except for the ranks.
KernelConfig computation(const CheckedDesc& checked, const Target& target);

/// Atomics cannot merge a wide product of floats, but pins and tunings that ask for them must keep
/// working. Over axes they get the ordered merge, and with keys the planner's own choice.
Pins usable_pins(const KernelConfig& what, Pins pins);

/// `what` has passed check_computation.
Plan plan_nest(const Nest& nest, const KernelConfig& what, const Request& request);

}  // namespace clfold
