#include <algorithm>

#include "launch.hpp"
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

/// Plans and gets the kernels, for smaller groups if one turns out to allow no others. Returns the
/// slowest place that a kernel came from.
Origin prepare(detail::ReductionState& state, const Target& target, const Pins& pins) {
  state.plan = plan(state.desc, target, pins);
  state.phases.clear();
  Origin slowest = Origin::memory;
  for (const Phase& phase : state.plan.phases) {
    std::vector<std::byte> values = launch_values(state.desc, state.plan, phase);
    KernelStore::Found found = state.engine->kernels.get(phase.config, values.size());
    slowest = std::max(slowest, found.origin);
    if (found.kernel->max_group_size() < phase.config.group_size) {
      Target smaller = target;
      smaller.max_group_size = found.kernel->max_group_size();
      return std::max(slowest, prepare(state, smaller, pins));
    }
    state.phases.push_back({std::move(found.kernel), std::move(values)});
  }
  return slowest;
}

}  // namespace

detail::EngineState::EngineState(DeviceFacts device, cl::Context its_context,
                                 const EngineOptions& options)
    : facts(std::move(device)),
      info(describe(facts)),
      target(target_for(facts, options.target)),
      context(std::move(its_context)),
      log(options),
      kernels(context, facts, target, log, options),
      workspaces(context) {
  cl_int status = CL_SUCCESS;
  queue = cl::CommandQueue(context, facts.device, 0, &status);
  check(status, "creating a queue");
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
  TensorDesc dst = destination(desc);
  const ByteRange dst_range = byte_range(dst, "dst");
  auto state = std::make_shared<detail::ReductionState>(
      detail::ReductionState{state_, desc, std::move(dst), byte_range(desc.src, "src"), dst_range});
  const Origin origin = prepare(*state, state_->target, pins);
  if (state_->log.shows(LogLevel::info)) {
    constexpr std::array origins{"memory", "disk", "compiled"};
    const std::chrono::duration<double, std::milli> elapsed =
        std::chrono::steady_clock::now() - start;
    state_->log.write(
        LogLevel::info,
        fmt::format(
            "{} of {} {}: {}, {:.3f} ms", to_string(desc.alg), to_string(desc.src.type),
            desc.src.shape,
            state->phases.empty() ? "no kernel" : origins.at(static_cast<std::size_t>(origin)),
            elapsed.count()));
  }
  return Reduction(std::move(state));
}

const DeviceInfo& Engine::device() const { return state_->info; }
const Target& Engine::target() const { return state_->target; }
cl_context Engine::context() const { return state_->context(); }
cl_command_queue Engine::queue() const { return state_->queue(); }

EngineStats Engine::stats() const { return state_->kernels.stats(); }

std::string_view version() { return CLFOLD_VERSION; }

}  // namespace clfold
