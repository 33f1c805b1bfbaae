#include <chrono>

#include "families/keys.hpp"
#include "host/host_call.hpp"

namespace clfold {

using detail::HostType, detail::ReductionState;

KernelStore::Found ReductionState::kernel(const KernelConfig& config) const {
  try {
    return engine->kernels.get(config);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_precompiled) throw;
    fail(error.code(), "{}. The problem to precompile is {}", error.what(),
         to_json({.desc = problem.desc, .pins = pins, .partial = has_records(config)}));
  }
}

void ReductionState::prepare(const std::function<Plan(const Target&)>& make_plan) {
  const auto start = std::chrono::steady_clock::now();
  const Parameters parameters(problem.desc);
  Target limits = engine->target;
  Origin slowest = from_memory;
  do {
    plan = make_plan(limits);
    engine->driver_check.require();
    phases.clear();
    for (const Phase& phase : plan.phases) {
      KernelStore::Found found = kernel(phase.config);
      slowest = std::max(slowest, found.origin);
      if (found.kernel->max_group_size() < phase.config.group_size) {
        limits.max_group_size = found.kernel->max_group_size();
        break;
      }
      phases.push_back({std::move(found.kernel), bindings(plan, phase)});
      if (parameters.fit(phase.config))
        phases.back().launch_values = launch_values(&parameters, plan, phase);
    }
  } while (phases.size() < plan.phases.size());
  // The engine's own workspaces are small, and must hold zeros between calls.
  if (plan.workspace_bytes > 0 && (is_ragged(problem.desc) || !needs_zeros(plan)))
    own_workspaces =
        std::make_unique<runtime::WorkspacePool>(device(), plan.workspace_bytes, needs_zeros(plan));
  // A partial result prepares again for every piece, which is news only if it gets a new kernel.
  const bool routine =
      slowest == from_memory && !phases.empty() && has_records(plan.phases[0].config);
  const std::chrono::duration<double, std::milli> elapsed =
      std::chrono::steady_clock::now() - start;
  const ReductionDesc& desc = problem.desc;
  engine->log.log(routine ? spdlog::level::debug : spdlog::level::info,
                  "{} of {} {}: {}, {:.3f} ms", desc.alg.name(), to_string(desc.src.type),
                  desc.src.shape, phases.empty() ? "no kernel" : to_string(slowest),
                  elapsed.count());
}

std::shared_ptr<const ReductionState> ReductionState::make(
    const std::shared_ptr<EngineState>& engine, CheckedDesc problem, const Pins& pins) {
  auto state = std::make_shared<ReductionState>(ReductionState{engine, std::move(problem)});
  const ReductionDesc& desc = state->problem.desc;
  state->prepare([&](const Target& limits) {
    return engine->plan(state->problem, pins, limits, state->pins);
  });
  state->callers_pins = pins;
  // Another plan may add in another order, and a bundle may lack its kernels.
  if (!is_fixed(desc.order) && !engine->target.cpu && engine->binaries.jit &&
      engine->binaries.bundles().empty())
    state->shifted = std::make_unique<std::array<Shifted, 16>>();
  return state;
}

const ReductionState* ReductionState::shifted_by(std::size_t bytes,
                                                 std::size_t most_workspace_bytes) const {
  if (!shifted) return nullptr;
  Shifted& slot = shifted->at(bytes);
  std::call_once(slot.planned, [&] {
    const std::size_t lead = main_phase(plan).nest.lead;
    ReductionDesc desc = problem.desc;
    input_of(desc, lead).offset +=
        static_cast<std::int64_t>(bytes / size_of(desc.input(lead).type));
    Pins used;
    if_possible([&] {
      slot.workspace_bytes =
          engine->plan(check(desc), callers_pins, engine->target, used).workspace_bytes;
      slot.problem = std::make_unique<const CheckedDesc>(check(desc));
    });
  });
  if (!slot.problem || slot.workspace_bytes > most_workspace_bytes) return nullptr;
  std::call_once(slot.made, [&] { slot.state = make(engine, *slot.problem, callers_pins); });
  return slot.state->plan.workspace_bytes <= most_workspace_bytes ? slot.state.get() : nullptr;
}

std::optional<Status::Fault> Status::fault() const {
  for (std::size_t list = 0; list < list_names.size(); ++list) {
    if (words.at(list) != 0) return Fault{list_names.at(list), ~words.at(list)};
  }
  return {};
}

Reduction::Reduction(std::shared_ptr<const ReductionState> state) : state_(std::move(state)) {}

void Reduction::enqueue(Stream stream, Memory src, Memory dst) const {
  const runtime::Device& device = state_->device();
  check_counts(state_->problem, 1, 1);
  enqueue_call(*state_, {.queue = queue_of(device, stream),
                         .operands = {operand(device, src, "src"), operand(device, dst, "dst")}});
}

void Reduction::enqueue(Stream stream, const Arguments& arguments) const {
  const Call call = call_of(*state_, stream, arguments);
  hand_over(state_->device(), call.queue, enqueue_call(*state_, call), arguments);
}

void Reduction::read_bytes(Stream stream, Arguments arguments, std::span<std::byte> result,
                           HostType type) const {
  if (!arguments.outputs.empty() || arguments.done != nullptr || arguments.cuda_done != nullptr)
    refuse("read returns the result and waits for it, so it takes neither outputs nor done");
  check_not_captured(state_->device(), queue_of(state_->device(), stream), "read");
  check_counts(state_->problem, arguments.inputs.size(), 1);
  const ByteRange range = state_->problem.tensors.back().range;
  if (range.size() != size_of(dst().type)) {
    refuse("read returns one element, but dst has shape {}; use enqueue or run", dst().shape);
  }
  if (state_->problem.tensors.back().accumulates)
    refuse("read has no destination for the post-op sum to add to; use enqueue or run");
  if (type.kind == HostType::raw_bytes) type.kind = HostType::unsigned_integer;
  check_host_type(type, dst().type, "dst");
  const Shared<Buffer> buffer = state_->device().allocate(result.size(), "the result");
  arguments.outputs = {nullptr};
  Call call = call_of(*state_, stream, arguments);
  call.operands[arguments.inputs.size()] = {buffer.get(), -static_cast<std::int64_t>(range.begin)};
  reduce_and_read(*state_, call, std::array{result.data()});
}

const TensorDesc& Reduction::dst(std::size_t output) const {
  check_output_number(desc(), output);
  return state_->problem.whole_dst(output);
}

const ReductionDesc& Reduction::desc() const { return state_->problem.desc; }
const Plan& Reduction::plan() const { return state_->plan; }
std::size_t Reduction::workspace_bytes() const { return state_->plan.workspace_bytes; }
std::string Reduction::source() const { return generate(state_->plan, state_->engine->target); }

}  // namespace clfold
