#include <algorithm>

#include "call.hpp"
#include "cuda.hpp"
#include "device_choice.hpp"
#include "parallel.hpp"
#include "plan/candidates.hpp"
#include "plan/planner.hpp"
#include "refuse.hpp"
#include "state.hpp"
#include "write/header.hpp"

namespace clfold {
namespace {

/// Whether the bundle was made for targets of this kind, whatever the driver or architecture.
bool is_meant_for(const Bundle& bundle, const Target& target) {
  return std::ranges::any_of(bundle.targets(), [&](const std::string& name) {
    return name == "local" || name.starts_with("local:") ||
           name.substr(0, name.find(':')) == target.name.substr(0, target.name.find(':'));
  });
}

std::unique_ptr<runtime::Device> open(DeviceFacts facts, void* context) {
  return facts.cuda_ordinal ? runtime::open_cuda_device(std::move(facts))
                            : runtime::open_device(std::move(facts), context);
}

/// Readies a problem's kernels, and also the kernels for smaller groups if the device needs them.
void preload_problem(detail::EngineState& engine, const Problem& problem, const Target& target) {
  Target smaller = target;
  const std::vector<KernelConfig> keys = candidates(problem, target);
  std::vector<int> limits(keys.size());
  in_parallel(keys.size(), [&](std::size_t i) {
    limits[i] = engine.kernels.preload(keys[i])->max_group_size();
  });
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (limits[i] < keys[i].group_size)
      smaller.max_group_size = std::min(smaller.max_group_size, limits[i]);
  }
  if (smaller != target) preload_problem(engine, problem, smaller);
}

}  // namespace

detail::EngineState::EngineState(DeviceFacts facts, void* context, const EngineOptions& options)
    : info(describe(facts)),
      target(target_for(facts, options.target)),
      device(open(building_for(std::move(facts), options.target), context)),
      queue(device->make_queue()),
      log(make_log(options.log_level, options.log_sink)),
      binaries(*device, target, log, options),
      driver_check(binaries, log, options),
      tuned(engine_tuning(options, binaries, info, log)),
      kernels(binaries, options.max_cached_kernels),
      workspaces(*device) {
  log.debug("target {} has the policy {}", target.name, to_string(policy_for(target)));
}

Plan detail::EngineState::plan(const CheckedDesc& problem, const Pins& pins, const Target& limits,
                               Pins& used) const {
  used = tuned.find(problem, pins, limits);
  Plan planned = clfold::plan(problem, limits, used);
  if (!planned.phases.empty() && pins.fields().size() < used.fields().size())
    planned.phases.front().reasons.emplace_back(
        "tuned: the pins are those that won for this class of shape");
  return planned;
}

Engine::Engine() : Engine(EngineOptions()) {}

Engine::Engine(const EngineOptions& options)
    : state_(std::make_shared<detail::EngineState>(select_device(options.device, options.target),
                                                   nullptr, options)) {}

Engine::Engine(cl_context context, cl_device_id device, const EngineOptions& options) {
  if (context == nullptr || device == nullptr) {
    refuse("the {} is null; pass a context and one of its devices",
           context == nullptr ? "context" : "device");
  }
  state_ = std::make_shared<detail::EngineState>(runtime::facts_of(device), context, options);
}

Reduction Engine::create(const ReductionDesc& desc, const Pins& pins) const {
  return Reduction(detail::ReductionState::make(state_, check(desc), pins));
}

Workspace Engine::workspace(std::size_t bytes) const {
  state_->check_fits(bytes, "a workspace of {} bytes is asked for", bytes);
  const Shared<Buffer> owned =
      bytes > 0 ? state_->device->allocate_zeros(bytes, "a workspace") : nullptr;
  return Workspace(std::make_shared<detail::WorkspaceState>(
      detail::WorkspaceState{owned, {owned.get()}, bytes, target().dialect == Dialect::cuda}));
}

Workspace Engine::workspace_in(Memory memory, std::size_t bytes) const {
  const Operand given = operand(*state_->device, memory, "workspace");
  bytes -= bytes % workspace_alignment;
  if (bytes > 0) check_workspace(*state_->device, state_->queue.get(), given, bytes);
  return Workspace(std::make_shared<detail::WorkspaceState>(
      detail::WorkspaceState{nullptr, given, bytes, target().dialect == Dialect::cuda, bytes}));
}

std::size_t Workspace::bytes() const { return state_->bytes; }

Plan Engine::plan(const ReductionDesc& desc, const Pins& pins) const {
  Pins used;
  return state_->plan(check(desc), pins, target(), used);
}

Program Engine::build(const ProgramDesc& desc) const {
  state_->driver_check.require();
  try {
    const Shared<Module> module = state_->kernels.get(desc);
    return {module, target().dialect == Dialect::cuda,
            header_target(state_->target, desc.header).subgroup_size};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_precompiled) throw;
    fail(error.code(),
         "{}. Precompile the program {}, with the same file name, text, macros and header options",
         error.what(), desc.file);
  }
}

void Engine::preload() const {
  for (const Bundle& bundle : state_->binaries.bundles()) {
    if (!is_meant_for(bundle, state_->target)) continue;
    for (const Problem& problem : bundle.problems())
      within(problem.name, [&] { prepare(problem); });
  }
}

void Engine::prepare(const Problem& problem) const {
  if (problem.program) return state_->kernels.preload(*problem.program);
  state_->driver_check.require();
  preload_problem(*state_, problem, target());
  for (const TuningEntry& entry : entries_for(state_->tuned.tuning(), problem, target()))
    preload_problem(
        *state_, {.desc = problem.desc, .pins = entry.problem.pins, .max_shape = problem.max_shape},
        target());
}

const DeviceInfo& Engine::device() const { return state_->info; }
const Target& Engine::target() const { return state_->target; }
Stream Engine::own_stream() const { return for_caller(*state_->device, state_->queue.get()); }
void Engine::wait(Stream stream) const {
  state_->device->finish(queue_of(*state_->device, stream));
}

cl_command_queue Engine::queue() const {
  if (target().dialect == Dialect::cuda)
    refuse(
        "the engine runs through CUDA, so it has no OpenCL queue or context; use own_stream(), or "
        "an OpenCL device");
  return own_stream().queue();
}

cl_context Engine::context() const {
  static_cast<void>(queue());  // which refuses a CUDA engine
  return static_cast<cl_context>(state_->device->context());
}

EngineStats Engine::stats() const { return state_->kernels.stats(); }

runtime::Device& device_of(const Engine& engine) { return *detail::EngineState::of(engine).device; }

Queue queue_of(const Engine& engine) { return detail::EngineState::of(engine).queue.get(); }

bool may_compile(const Engine& engine) { return detail::EngineState::of(engine).binaries.jit; }

std::string_view version() { return CLFOLD_VERSION; }

}  // namespace clfold
