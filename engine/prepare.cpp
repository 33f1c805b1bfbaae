#include "prepare.hpp"

#include <algorithm>
#include <chrono>

#include "families/keys.hpp"
#include "plan/planner.hpp"
#include "refuse.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {

KernelStore::Found detail::ReductionState::kernel(const KernelConfig& config) const {
  try {
    return engine->kernels.get(config);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_precompiled) throw;
    fail(error.code(), "{}. The problem to precompile is {}", error.what(),
         to_json({.desc = problem.desc, .pins = pins, .partial = has_records(config)}));
  }
}

Origin prepare(detail::ReductionState& state, const std::function<Plan(const Target&)>& make_plan,
               const Target& target) {
  state.plan = make_plan(target);
  state.phases.clear();
  Origin slowest = Origin::memory;
  for (const Phase& phase : state.plan.phases) {
    KernelStore::Found found = state.kernel(phase.config);
    slowest = std::max(slowest, found.origin);
    if (found.kernel->max_group_size() < phase.config.group_size) {
      Target smaller = target;
      smaller.max_group_size = found.kernel->max_group_size();
      return std::max(slowest, prepare(state, make_plan, smaller));
    }
    const Parameters parameters(state.problem.desc);
    state.phases.push_back({std::move(found.kernel), bindings(state.plan, phase),
                            parameters.fit(phase.config)
                                ? launch_values(&parameters, state.plan, phase)
                                : std::vector<std::byte>()});
  }
  return slowest;
}

void note_tuning(Plan& planned, const Pins& given, const Pins& used) {
  if (!planned.phases.empty() && given.fields().size() < used.fields().size())
    planned.phases.front().reasons.emplace_back(
        "tuned: the pins are those that won for this class of shape");
}

std::shared_ptr<const detail::ReductionState> make_reduction(
    const std::shared_ptr<detail::EngineState>& engine, CheckedDesc problem, const Pins& pins) {
  const auto start = std::chrono::steady_clock::now();
  auto state =
      std::make_shared<detail::ReductionState>(detail::ReductionState{engine, std::move(problem)});
  const ReductionDesc& desc = state->problem.desc;
  const auto make_plan = [&](const Target& target) {
    state->pins = engine->tuned.find(state->problem, pins, target);
    return plan(state->problem, target, state->pins);
  };
  const Origin origin = prepare(*state, make_plan, engine->target);
  state->callers_pins = pins;
  note_tuning(state->plan, pins, state->pins);
  if (is_ragged(desc) && state->plan.workspace_bytes > 0) {
    state->own_workspaces = std::make_unique<runtime::WorkspacePool>(
        *engine->device, state->plan.workspace_bytes, needs_zeros(state->plan));
  }
  constexpr std::array origins{"memory", "bundle", "disk", "compiled"};
  const std::chrono::duration<double, std::milli> elapsed =
      std::chrono::steady_clock::now() - start;
  engine->log.info(
      "{} of {} {}: {}, {:.3f} ms", desc.alg.name(), to_string(desc.src.type), desc.src.shape,
      state->phases.empty() ? "no kernel" : origins.at(static_cast<std::size_t>(origin)),
      elapsed.count());
  return state;
}

}  // namespace clfold
