#include <algorithm>

#include "buffer.hpp"
#include "candidates.hpp"
#include "descriptor.hpp"
#include "environment.hpp"
#include "header.hpp"
#include "launch.hpp"
#include "lists.hpp"
#include "planner.hpp"
#include "refuse.hpp"
#include "selection.hpp"
#include "state.hpp"

namespace clfold {
namespace {

std::shared_ptr<detail::EngineState> with_own_context(const EngineOptions& options) {
  DeviceFacts facts = select_device(options.device);
  cl_int status = CL_SUCCESS;
  cl::Context context(facts.device, nullptr, nullptr, nullptr, &status);
  check(status, "creating a context");
  return std::make_shared<detail::EngineState>(std::move(facts), std::move(context), options);
}

std::vector<detail::Tensor> tensors_of(const ReductionDesc& desc,
                                       const std::vector<TensorDesc>& dsts) {
  std::vector<detail::Tensor> all;
  all.reserve(desc.input_count() + dsts.size());
  const auto add = [&](TensorDesc tensor, const std::string& role, bool is_dst) {
    const ByteRange range = byte_range(tensor, role);
    all.push_back({std::move(tensor), range, role, is_dst});
  };
  for (NamedTensor& input : named_inputs(desc)) add(std::move(input.tensor), input.role, false);
  for (std::size_t i = 0; i < dsts.size(); ++i) {
    add(dsts[i], role_of("dst", i, dsts.size()), true);
    const OutputDesc& given = i == 0 ? desc.dst : desc.more_outputs[i - 1].dst;
    all.back().accumulates = std::ranges::count(given.post_ops, PostAlg::sum, &PostOp::alg) > 0;
  }
  return all;
}

void note_tuning(Plan& planned, const Pins& given, const Pins& used) {
  if (!planned.phases.empty() && given.fields().size() < used.fields().size())
    planned.phases.front().reasons.emplace_back(
        "tuned: the pins are those that won for this class of shape");
}

/// Plans and gets the kernels, for smaller groups if one turns out to allow no others. Returns the
/// slowest place that a kernel came from.
Origin prepare(detail::ReductionState& state, const std::vector<TensorDesc>& dsts, const Pins& pins,
               const Target& target) {
  state.pins = state.engine->tuned.find(state.desc, pins, target);
  state.plan = plan(state.desc, dsts, target, state.pins);
  note_tuning(state.plan, pins, state.pins);
  state.phases.clear();
  Origin slowest = Origin::memory;
  for (const Phase& phase : state.plan.phases) {
    KernelStore::Found found = state.kernel(phase.config);
    slowest = std::max(slowest, found.origin);
    if (found.kernel->max_group_size() < phase.config.group_size) {
      Target smaller = target;
      smaller.max_group_size = found.kernel->max_group_size();
      return std::max(slowest, prepare(state, dsts, pins, smaller));
    }
    const Parameters parameters(state.desc);
    state.phases.push_back({std::move(found.kernel), bindings(state.plan, phase),
                            parameters.fit(phase.config)
                                ? launch_values(&parameters, state.plan, phase)
                                : std::vector<std::byte>()});
  }
  return slowest;
}

/// Whether the bundle was made for targets of this kind, whatever the driver or architecture.
bool is_meant_for(const Bundle& bundle, const Target& target) {
  return std::ranges::any_of(bundle.targets(), [&](const std::string& name) {
    return name == "local" || name.starts_with("local:") ||
           name.substr(0, name.find(':')) == target.name.substr(0, target.name.find(':'));
  });
}

/// Readies a problem's kernels, and those for smaller groups if one turns out to allow no others.
void preload_problem(detail::EngineState& engine, const Problem& problem, const Target& target) {
  Target smaller = target;
  for (const KernelConfig& config : candidates(problem, target)) {
    const int limit = engine.kernels.preload(config)->max_group_size();
    if (limit < config.group_size) smaller.max_group_size = std::min(smaller.max_group_size, limit);
  }
  if (smaller != target) preload_problem(engine, problem, smaller);
}

}  // namespace

KernelStore::Found detail::ReductionState::kernel(const KernelConfig& config) const {
  try {
    return engine->kernels.get(config);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_precompiled) throw;
    fail(error.code(), "{}; precompile this problem for it: {}", error.what(),
         to_json({.desc = desc, .pins = pins}));
  }
}

detail::EngineState::EngineState(DeviceFacts device, cl::Context its_context,
                                 const EngineOptions& options)
    : facts(building_for(std::move(device), options.target)),
      info(describe(facts)),
      target(target_for(facts, options.target)),
      context(std::move(its_context)),
      log(options.log_level, options.log_sink),
      binaries(context, facts, target, log, options),
      tuned(engine_tuning(options, binaries.bundles(), binaries.jit(), log), info, target),
      kernels(binaries, options.max_cached_kernels),
      workspaces(context) {
  cl_int status = CL_SUCCESS;
  queue = cl::CommandQueue(context, facts.device, 0, &status);
  check(status, "creating a queue");
  if (tuned.is_for_others() && (options.tuning || !environment("CLFOLD_TUNING").empty())) {
    log.write(LogLevel::warning,
              fmt::format("the tuning has no entry for the device '{}' with target {}", info.name,
                          target.name));
  }
}

Engine::Engine() : Engine(EngineOptions()) {}

Engine::Engine(const EngineOptions& options) : state_(with_own_context(options)) {}

Engine::Engine(cl_context context, cl_device_id device, const EngineOptions& options) {
  if (context == nullptr || device == nullptr) {
    refuse("the {} is null; pass a context and one of its devices",
           context == nullptr ? "context" : "device");
  }
  state_ = std::make_shared<detail::EngineState>(read_facts(cl::Device(device, true)),
                                                 cl::Context(context, true), options);
}

Reduction Engine::create(const ReductionDesc& desc, const Pins& pins) const {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<TensorDesc> dsts = destinations(desc);
  auto state = std::make_shared<detail::ReductionState>(
      detail::ReductionState{state_, desc, pins, tensors_of(desc, dsts)});
  const Origin origin = prepare(*state, dsts, pins, state_->target);
  if (is_ragged(desc) && state->plan.workspace_bytes > 0) {
    state->own_workspaces = std::make_unique<WorkspacePool>(
        state_->context, state->plan.workspace_bytes, needs_zeros(state->plan));
  }
  if (state_->log.shows(LogLevel::info)) {
    constexpr std::array origins{"memory", "bundle", "disk", "compiled"};
    const std::chrono::duration<double, std::milli> elapsed =
        std::chrono::steady_clock::now() - start;
    state_->log.write(
        LogLevel::info,
        fmt::format(
            "{} of {} {}: {}, {:.3f} ms", desc.alg.name(), to_string(desc.src.type), desc.src.shape,
            state->phases.empty() ? "no kernel" : origins.at(static_cast<std::size_t>(origin)),
            elapsed.count()));
  }
  return Reduction(std::move(state));
}

Workspace Engine::workspace(std::size_t bytes) const {
  if (bytes > device().max_buffer_bytes) {
    fail(ErrorCode::out_of_memory,
         "a workspace of {} bytes is asked for, but the largest buffer on {} has {}", bytes,
         device().name, device().max_buffer_bytes);
  }
  return Workspace(std::make_shared<detail::WorkspaceState>(detail::WorkspaceState{
      bytes > 0 ? make_zeros(state_->context, bytes, "a workspace") : cl::Buffer(), bytes}));
}

std::size_t Workspace::bytes() const { return state_->bytes; }

Plan Engine::plan(const ReductionDesc& desc, const Pins& pins) const {
  const Pins used = state_->tuned.find(desc, pins, target());
  Plan planned = clfold::plan(desc, target(), used);
  note_tuning(planned, pins, used);
  return planned;
}

Program Engine::build(const ProgramDesc& desc) const {
  try {
    const auto held = std::make_shared<const cl::Program>(state_->kernels.get(desc));
    return {Program::Handle(held, held->get()),
            header_target(state_->target, desc.header).subgroup_size};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_precompiled) throw;
    fail(error.code(),
         "{}; precompile the program {} for it, with the same file name, text, macros and header "
         "options",
         error.what(), desc.file);
  }
}

void Engine::preload() const {
  for (const Bundle& bundle : state_->binaries.bundles()) {
    if (!is_meant_for(bundle, state_->target)) continue;
    for (const Problem& problem : bundle.problems()) {
      if (problem.program) {
        state_->kernels.preload(*problem.program);
        continue;
      }
      within(problem.name, [&] {
        preload_problem(*state_, problem, target());
        for (const TuningEntry& entry : entries_for(state_->tuned.tuning(), problem, target()))
          preload_problem(*state_, {.desc = problem.desc, .pins = entry.problem.pins}, target());
      });
    }
  }
}

const DeviceInfo& Engine::device() const { return state_->info; }
const Target& Engine::target() const { return state_->target; }
cl_context Engine::context() const { return state_->context(); }
cl_command_queue Engine::queue() const { return state_->queue(); }

EngineStats Engine::stats() const { return state_->kernels.stats(); }

std::string_view version() { return CLFOLD_VERSION; }

}  // namespace clfold
