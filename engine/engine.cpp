#include <algorithm>

#include "key_check.hpp"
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

/// Plans and compiles for `target`. If a kernel turns out to allow smaller groups than planned, it
/// lowers the target's limit and returns false.
bool compile(detail::ReductionState& state, Target& target, const Pins& pins) {
  state.plan = plan(state.desc, target, pins);
  state.phases.clear();
  for (const Phase& phase : state.plan.phases) {
    std::shared_ptr<const Kernel> kernel = state.engine->kernel(phase.config);
    if (kernel->max_group_size() < phase.config.group_size) {
      target.max_group_size = kernel->max_group_size();
      return false;
    }
    state.phases.push_back({std::move(kernel), launch_values(state.desc, state.plan, phase)});
  }
  return true;
}

}  // namespace

detail::EngineState::EngineState(DeviceFacts device, cl::Context its_context,
                                 const EngineOptions& options)
    : facts(std::move(device)),
      info(describe(facts)),
      target(target_for(facts, options.target)),
      context(std::move(its_context)),
      kernels(options.max_cached_kernels),
      workspaces(context) {
  cl_int status = CL_SUCCESS;
  queue = cl::CommandQueue(context, facts.device, 0, &status);
  check(status, "creating a queue");
}

std::shared_ptr<const Kernel> detail::EngineState::kernel(const KernelConfig& config) {
  return kernels.get(source_key(config), [&] {
    return std::make_shared<const Kernel>(context, facts, generate(config, target), kernel_name);
  });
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
  TensorDesc dst = destination(desc);
  const ByteRange dst_range = byte_range(dst, "dst");
  auto state = std::make_shared<detail::ReductionState>(
      detail::ReductionState{state_, desc, std::move(dst), byte_range(desc.src, "src"), dst_range});
  Target target = state_->target;
  while (!compile(*state, target, pins)) continue;
  return Reduction(std::move(state));
}

const DeviceInfo& Engine::device() const { return state_->info; }
const Target& Engine::target() const { return state_->target; }
cl_context Engine::context() const { return state_->context(); }
cl_command_queue Engine::queue() const { return state_->queue(); }

EngineStats Engine::stats() const {
  const auto stats = state_->kernels.stats();
  return {.compiled = stats.made, .memory_hits = stats.hits};
}

std::string_view version() { return CLFOLD_VERSION; }

}  // namespace clfold
