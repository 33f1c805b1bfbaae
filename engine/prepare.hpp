// From a plan to a reduction that is ready to launch.
#pragma once

#include "state.hpp"

namespace clfold {

/// Sets the plan and gets its kernels, and plans again for smaller groups if one turns out to allow
/// no others. Returns the slowest place that a kernel came from.
Origin prepare(detail::ReductionState& state, const std::function<Plan(const Target&)>& make_plan,
               const Target& target);

/// Adds a reason if the pins `used` are tuned ones.
void note_tuning(Plan& planned, const Pins& given, const Pins& used);

std::shared_ptr<const detail::ReductionState> make_reduction(
    const std::shared_ptr<detail::EngineState>& engine, CheckedDesc problem, const Pins& pins);

}  // namespace clfold
