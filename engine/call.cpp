#include "call.hpp"

#include <limits>

#include "plan/key_check.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

using detail::ReductionState;

Placed place(const ReductionState& state, const CallTensor& tensor, Operand operand) {
  const std::string& role = tensor.role;
  const Type type = tensor.desc.type;
  if (tensor.range.size() == 0) return {};
  if (operand.buffer == nullptr) refuse("the {} buffer is null", role);
  const runtime::BufferFacts facts = state.device().inspect(operand.buffer);
  const auto offset = static_cast<std::size_t>(operand.byte_offset);
  if (facts.foreign) {
    refuse("the {} buffer belongs to another context than the engine's", role);
  }
  if (tensor.is_dst ? !facts.writable : !facts.readable) {
    refuse("the {} buffer is {}-only for kernels", role, tensor.is_dst ? "read" : "write");
  }
  if (tensor.accumulates && !facts.readable)
    refuse("the {} buffer is write-only for kernels, but they read it too", role);
  if ((facts.start + offset) % size_of(type) != 0) {
    refuse("{} at byte offset {} is misaligned; {} needs a multiple of {}", role,
           operand.byte_offset, to_string(type), size_of(type));
  }
  if (offset + tensor.range.end > facts.size) {
    refuse("the {} buffer has {} bytes, but {} {} at byte offset {} needs {}", role, facts.size,
           to_string(type), tensor.desc.shape, operand.byte_offset, offset + tensor.range.end);
  }
  return {facts.allocation, facts.start + offset};
}

/// The plan's kernel, or, if the source is not at the alignment that the plan assumed, its twin
/// that loads from any address. The twin adds in the same order, and so gives the same bits.
std::shared_ptr<const Kernel> kernel_for(const ReductionState& state, std::size_t index,
                                         Operand src, std::uintptr_t src_origin) {
  const KernelConfig& planned = state.plan.phases[index].config;
  const std::size_t vector_bytes =
      static_cast<std::size_t>(planned.vect_size) * size_of(planned.src_types.front());
  // A buffer that wraps host memory may be read at the host's address, or in an aligned copy.
  const std::uintptr_t address_bits = src_origin | static_cast<std::uintptr_t>(src.byte_offset);
  if (!has_unaligned_twin(planned) || address_bits % vector_bytes == 0)
    return state.phases[index].kernel;
  KernelConfig config = planned;
  config.load = Load::unaligned;
  std::shared_ptr<const Kernel> twin = state.kernel(config).kernel;
  if (twin->max_group_size() < config.group_size) {
    unsupported(
        "src at byte offset {} needs a kernel that allows groups of only {}; put the offset in the "
        "descriptor, or pin group_size",
        src.byte_offset, twin->max_group_size());
  }
  return twin;
}

/// Each phase's launch values with the call's parameters; empty if the prepared values serve.
std::vector<std::vector<std::byte>> own_launch_values(const ReductionState& state,
                                                      const Params* params) {
  if ((params == nullptr || params->empty()) && !state.phases.back().launch_values.empty())
    return {};
  const Parameters parameters(state.problem.desc, params);
  parameters.check();
  static_cast<void>(parameters.fit(state.plan.phases.back().config));
  return transformed(state.plan.phases, [&](const Phase& phase) {
    return launch_values(&parameters, state.plan, phase);
  });
}

bool overlap(Placed a, ByteRange of_a, Placed b, ByteRange of_b) {
  return a.allocation == b.allocation && of_a.size() > 0 && of_b.size() > 0 &&
         a.origin + of_a.begin < b.origin + of_b.end && b.origin + of_b.begin < a.origin + of_a.end;
}

/// Checks the caller's status and workspace, which kernels read and write.
void check_extras(const ReductionState& state, const Call& call, const PerTensor<Placed>& places) {
  const std::size_t bytes = state.plan.workspace_bytes;
  const auto checked = [&](const char* role, Operand operand, std::size_t size, std::int64_t unit) {
    if (operand.byte_offset % unit != 0)
      refuse("{} at byte offset {} is misaligned; it needs a multiple of {}", role,
             operand.byte_offset, unit);
    const CallTensor tensor{
        {Type::u8, {static_cast<std::int64_t>(size)}}, role, {0, size}, true, true};
    const Placed placed = place(state, tensor, operand);
    for (std::size_t i = 0; i < state.problem.tensors.size(); ++i) {
      if (overlap(places[i], state.problem.tensors[i].range, placed, tensor.range))
        refuse("{} and {} overlap in memory", state.problem.tensors[i].role, role);
    }
    return placed;
  };
  const Placed status = call.status ? checked("status", *call.status, sizeof(Status), 4) : Placed();
  if (!call.workspace || bytes == 0) return;
  const Placed workspace = checked("workspace", *call.workspace, bytes, 8);
  if (call.status && overlap(status, {0, sizeof(Status)}, workspace, {0, bytes}))
    refuse("status and workspace overlap in memory");
}

/// A call that has passed its checks.
struct CheckedCall {
  const ReductionState& state;
  const Call& call;
  std::uintptr_t src_origin;
  std::vector<std::vector<std::byte>> own_values = own_launch_values(state, call.params);

  /// An empty tensor has no buffer, whatever the call gave.
  [[nodiscard]] Operand tensor(std::size_t i) const {
    return state.problem.tensors[i].range.size() > 0 ? call.operands[i] : Operand();
  }

  /// The buffer, and the offset in its elements.
  [[nodiscard]] std::pair<Buffer, std::int64_t> bound(const Binding& binding,
                                                      Operand workspace) const {
    if (binding.kind == Binding::workspace)
      return {workspace.buffer, workspace.byte_offset / binding.unit + binding.offset};
    if (binding.kind == Binding::status && call.status)
      return {call.status->buffer, call.status->byte_offset / binding.unit};
    if (binding.kind != Binding::input && binding.kind != Binding::output) return {};
    const std::size_t i =
        binding.number + (binding.kind == Binding::output ? state.problem.input_count() : 0);
    const auto size = static_cast<std::int64_t>(size_of(state.problem.tensors[i].desc.type));
    return {tensor(i).buffer, tensor(i).byte_offset / size + binding.offset};
  }

  /// Enqueues the phases in turn, and returns the last one's event if the call wants it or they are
  /// `chained`, which an out-of-order queue needs. Usually it allocates nothing.
  [[nodiscard]] Shared<Event> enqueue(Operand workspace, const Events& wait_for,
                                      bool chained) const {
    constexpr std::size_t most_buffers = std::tuple_size_v<PerTensor<int>> + 2;
    std::array<std::pair<Buffer, std::int64_t>, most_buffers> values;
    std::array<std::span<const std::byte>, 2 * most_buffers + 1> arguments;
    Shared<Event> done;
    for (std::size_t i = 0; i < state.phases.size(); ++i) {
      const Phase& phase = state.plan.phases[i];
      std::size_t count = 0;
      for (const Binding& binding : state.phases[i].bindings) {
        const auto& [buffer, offset] = values.at(count / 2) = bound(binding, workspace);
        arguments[count++] = runtime::argument(buffer);
        arguments[count++] = runtime::argument(offset);
      }
      const std::span<const std::byte> launch_values =
          own_values.empty() ? state.phases[i].launch_values : own_values[i];
      // The driver keeps a buffer until the launch that uses it has ended.
      const Shared<Buffer> held =
          launch_needs_buffer(count / 2, launch_values.size(), state.engine->target)
              ? state.device().wrap(launch_values, {}, "a launch's values")
              : nullptr;
      Buffer launch_buffer = held.get();
      arguments[count++] = held ? runtime::argument(launch_buffer) : launch_values;
      const Events earlier_phase = after(done);
      const runtime::Launch launch{
          .arguments = std::span(arguments).first(count),
          .groups = {static_cast<std::size_t>(phase.groups),
                     static_cast<std::size_t>(phase.splits)},
          .group_size = static_cast<std::size_t>(phase.config.group_size),
          .wait_for = i == 0 ? wait_for : earlier_phase,
          .wants_event = chained || (call.wants_event && i + 1 == state.phases.size())};
      done = kernel_for(state, i, tensor(0), src_origin)->launch(call.queue, launch);
    }
    return done;
  }

  [[nodiscard]] Shared<Event> enqueue_in_callers_workspace() const {
    const std::size_t bytes = state.plan.workspace_bytes;
    const std::size_t dirty = call.dirty_bytes != nullptr ? *call.dirty_bytes : bytes;
    const bool zeros = needs_zeros(state.plan);
    // The workspace counts as dirty until all is enqueued, since a launch may fail.
    if (call.dirty_bytes != nullptr) *call.dirty_bytes = std::max(dirty, bytes);
    Shared<Event> cleared;
    if (zeros && dirty > 0) {
      const auto offset = static_cast<std::size_t>(call.workspace->byte_offset);
      cleared =
          state.device().zero(call.queue, call.workspace->buffer, offset, dirty, call.wait_for);
    }
    Shared<Event> done = enqueue(*call.workspace, cleared ? after(cleared) : call.wait_for,
                                 state.device().is_out_of_order(call.queue));
    if (zeros && call.dirty_bytes != nullptr) *call.dirty_bytes = 0;
    return done;
  }

  [[nodiscard]] Shared<Event> enqueue_in_lent_workspace() const {
    const bool out_of_order = state.device().is_out_of_order(call.queue);
    runtime::Loan loan = state.workspaces().take(call.queue, state.plan.workspace_bytes);
    Shared<Event> done = enqueue({loan.buffer.get()}, call.wait_for, out_of_order);
    if (out_of_order) loan.done = done;
    state.workspaces().give_back(std::move(loan));
    return done;
  }
};

}  // namespace

Operand operand(Memory memory, std::string_view role) {
  if (memory.byte_offset() > std::numeric_limits<std::int64_t>::max()) {
    refuse("the {} byte offset {} overflows 63 bits", role, memory.byte_offset());
  }
  return {unwrap(memory.buffer()), static_cast<std::int64_t>(memory.byte_offset())};
}

void check_counts(const CheckedDesc& problem, std::size_t inputs, std::size_t outputs) {
  if (inputs == problem.input_count() && outputs == problem.desc.output_count()) return;
  const std::vector<std::string> roles = transformed(problem.tensors, &CallTensor::role);
  refuse("the call has {} inputs and {} outputs, but this reduction takes {} and {}: {}", inputs,
         outputs, problem.input_count(), problem.desc.output_count(), fmt::join(roles, ", "));
}

Call call_of(const ReductionState& state, cl_command_queue queue, const Arguments& arguments) {
  const std::size_t inputs = arguments.inputs.size();
  check_counts(state.problem, inputs, arguments.outputs.size());
  Call call{.queue = unwrap(queue),
            .params = &arguments.params,
            .wants_event = arguments.done != nullptr};
  for (cl_event event : arguments.wait_for) call.wait_for.push_back(unwrap(event));
  if (arguments.status) call.status = operand(*arguments.status, "status");
  if (const auto* memory = std::get_if<Memory>(&arguments.workspace))
    call.workspace = operand(*memory, "workspace");
  if (const auto* own = std::get_if<Workspace>(&arguments.workspace)) {
    if (own->bytes() < state.plan.workspace_bytes)
      refuse("the workspace has {} bytes, but this reduction needs {}", own->bytes(),
             state.plan.workspace_bytes);
    call.workspace = Operand{detail::WorkspaceState::of(*own).buffer.get()};
    call.dirty_bytes = &detail::WorkspaceState::of(*own).dirty_bytes;
  }
  for (std::size_t i = 0; i < state.problem.tensors.size(); ++i) {
    call.operands[i] = operand(i < inputs ? arguments.inputs[i] : arguments.outputs[i - inputs],
                               state.problem.tensors[i].role);
  }
  return call;
}

void check_apart(const CheckedDesc& problem, const PerTensor<Placed>& places) {
  for (std::size_t d = problem.input_count(); d < problem.tensors.size(); ++d) {
    const CallTensor& dst = problem.tensors[d];
    for (std::size_t i = 0; i < d; ++i) {
      const CallTensor& other = problem.tensors[i];
      if (overlap(places[i], other.range, places[d], dst.range)) {
        refuse(
            "{0} and {1} overlap in memory; the bytes from {1}'s first element to its last must "
            "lie outside those from {0}'s first to its last",
            other.role, dst.role);
      }
    }
  }
}

Shared<Event> enqueue_call(const ReductionState& state, const Call& call) {
  if (call.queue == nullptr) refuse("the queue is null; pass one, such as Engine::queue()");
  if (state.phases.empty()) return state.device().record(call.queue, call.wait_for);
  PerTensor<Placed> places;
  for (std::size_t i = 0; i < state.problem.tensors.size(); ++i)
    places[i] = place(state, state.problem.tensors[i], call.operands[i]);
  check_apart(state.problem, places);
  check_extras(state, call, places);
  const CheckedCall checked{state, call, places[0].origin};
  if (state.plan.workspace_bytes == 0) return checked.enqueue({}, call.wait_for, false);
  return call.workspace ? checked.enqueue_in_callers_workspace()
                        : checked.enqueue_in_lent_workspace();
}

void hand_over(runtime::Device& device, const Shared<Event>& event, const Arguments& arguments) {
  if (arguments.done == nullptr) return;
  device.retain_for_caller(event.get());
  *arguments.done = for_caller(event.get());
}

}  // namespace clfold
