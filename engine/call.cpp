#include "call.hpp"

#include <limits>

#include "plan/key_check.hpp"
#include "plan/launch.hpp"
#include "refuse.hpp"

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

/// A kernel's arguments, with no allocation. They point into this object.
class ArgumentList {
 public:
  void add(Buffer buffer, std::int64_t offset) {
    auto& [its_buffer, its_offset] = values_.at(count_ / 2) = {buffer, offset};
    add_bytes(std::as_bytes(std::span(&its_buffer, 1)));
    add_bytes(std::as_bytes(std::span(&its_offset, 1)));
  }

  void add_bytes(std::span<const std::byte> bytes) { list_.at(count_++) = bytes; }
  [[nodiscard]] std::span<const std::span<const std::byte>> list() const {
    return {list_.data(), count_};
  }

 private:
  static constexpr std::size_t most = std::tuple_size_v<PerTensor<int>> + 2;
  std::array<std::pair<Buffer, std::int64_t>, most> values_{};
  std::array<std::span<const std::byte>, 2 * most + 1> list_{};
  std::size_t count_ = 0;
};

/// The plan's kernel, or, if the source is not at the alignment that the plan assumed, its twin
/// that loads from any address. That adds in the same order, and so gives the same bits.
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

/// What is worked out once for all the phases of a call.
struct Prepared {
  std::uintptr_t src_origin = 0;
  Operand workspace{};
  std::vector<std::vector<std::byte>> launch_values{};  ///< empty where the reduction's own serve
};

/// The buffer, and the offset in its elements.
std::pair<Buffer, std::int64_t> bound(const ReductionState& state, const Binding& binding,
                                      const Call& call, const Prepared& prepared) {
  if (binding.kind == Binding::workspace)
    return {prepared.workspace.buffer,
            prepared.workspace.byte_offset / binding.unit + binding.offset};
  if (binding.kind == Binding::status && call.status)
    return {call.status->buffer, call.status->byte_offset / binding.unit};
  if (binding.kind != Binding::input && binding.kind != Binding::output) return {};
  const std::size_t i =
      binding.number + (binding.kind == Binding::output ? state.problem.input_count() : 0);
  const CallTensor& tensor = state.problem.tensors[i];
  const Operand operand = tensor.range.size() > 0 ? call.operands[i] : Operand();
  return {
      operand.buffer,
      operand.byte_offset / static_cast<std::int64_t>(size_of(tensor.desc.type)) + binding.offset};
}

Shared<Event> enqueue_phase(const ReductionState& state, std::size_t index, const Call& call,
                            const Prepared& prepared, const Events& wait_for, bool wants_event) {
  const Phase& phase = state.plan.phases[index];
  ArgumentList arguments;
  for (const Binding& binding : state.phases[index].bindings) {
    const auto [buffer, offset] = bound(state, binding, call, prepared);
    arguments.add(buffer, offset);
  }
  arguments.add_bytes(prepared.launch_values.empty() ? state.phases[index].launch_values
                                                     : prepared.launch_values[index]);
  return kernel_for(state, index,
                    state.problem.tensors[0].range.size() > 0 ? call.operands[0] : Operand(),
                    prepared.src_origin)
      ->launch(call.queue, {.arguments = arguments.list(),
                            .groups = {static_cast<std::size_t>(phase.groups),
                                       static_cast<std::size_t>(phase.splits)},
                            .group_size = static_cast<std::size_t>(phase.config.group_size),
                            .wait_for = wait_for,
                            .wants_event = wants_event});
}

/// For a call that has parameters of its own, or needs some.
std::vector<std::vector<std::byte>> own_launch_values(const ReductionState& state,
                                                      const Params* params) {
  if ((params == nullptr || params->empty()) && !state.phases.back().launch_values.empty())
    return {};
  const Parameters parameters(state.problem.desc, params);
  parameters.check();
  static_cast<void>(parameters.fit(state.plan.phases.back().config));
  std::vector<std::vector<std::byte>> all;
  all.reserve(state.phases.size());
  for (const Phase& phase : state.plan.phases)
    all.push_back(launch_values(&parameters, state.plan, phase));
  return all;
}

bool overlap(Placed a, ByteRange of_a, Placed b, ByteRange of_b) {
  return a.allocation == b.allocation && of_a.size() > 0 &&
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

/// Enqueues the phases in turn, and returns the last one's event if `chained` or the caller wants
/// it.
Shared<Event> enqueue_phases(const ReductionState& state, const Call& call,
                             const Prepared& prepared, const Events& wait_for, bool chained) {
  Shared<Event> done;
  for (std::size_t index = 0; index < state.phases.size(); ++index) {
    const bool last = index + 1 == state.phases.size();
    done = enqueue_phase(state, index, call, prepared, index == 0 ? wait_for : after(done),
                         chained || (last && call.wants_event));
  }
  return done;
}

Shared<Event> enqueue_in_callers_workspace(const ReductionState& state, const Call& call,
                                           Prepared prepared) {
  const std::size_t bytes = state.plan.workspace_bytes;
  const std::size_t dirty = call.dirty_bytes != nullptr ? *call.dirty_bytes : bytes;
  const bool zeros = needs_zeros(state.plan);
  prepared.workspace = *call.workspace;
  if (call.dirty_bytes != nullptr)
    *call.dirty_bytes = std::max(dirty, bytes);  // even if a launch fails
  Shared<Event> cleared;
  if (zeros && dirty > 0) {
    cleared = state.device().zero(call.queue, call.workspace->buffer,
                                  static_cast<std::size_t>(call.workspace->byte_offset), dirty,
                                  call.wait_for);
  }
  Shared<Event> done =
      enqueue_phases(state, call, prepared, cleared ? after(cleared) : call.wait_for,
                     state.device().is_out_of_order(call.queue));
  if (zeros && call.dirty_bytes != nullptr) *call.dirty_bytes = 0;
  return done;
}

Shared<Event> enqueue_in_lent_workspace(const ReductionState& state, const Call& call,
                                        Prepared prepared) {
  const bool tracked = state.device().is_out_of_order(call.queue);
  runtime::Loan loan = state.workspaces().take(call.queue, state.plan.workspace_bytes);
  prepared.workspace = {loan.buffer.get()};
  Shared<Event> done = enqueue_phases(state, call, prepared, call.wait_for, tracked);
  if (tracked) loan.done = done;
  state.workspaces().give_back(std::move(loan));
  return done;
}

}  // namespace

Operand operand(Memory memory, std::string_view role) {
  if (memory.byte_offset() > std::numeric_limits<std::int64_t>::max()) {
    refuse("the {} byte offset {} overflows 63 bits", role, memory.byte_offset());
  }
  return {unwrap(memory.buffer()), static_cast<std::int64_t>(memory.byte_offset())};
}

void check_counts(const CheckedDesc& problem, std::size_t inputs, std::size_t outputs) {
  if (inputs == problem.input_count() && outputs == problem.desc.output_count()) return;
  std::vector<std::string_view> roles;
  roles.reserve(problem.tensors.size());
  for (const CallTensor& tensor : problem.tensors) roles.emplace_back(tensor.role);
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
  Prepared prepared{.src_origin = places[0].origin,
                    .launch_values = own_launch_values(state, call.params)};
  if (state.plan.workspace_bytes == 0)
    return enqueue_phases(state, call, prepared, call.wait_for, false);
  return (call.workspace ? enqueue_in_callers_workspace : enqueue_in_lent_workspace)(
      state, call, std::move(prepared));
}

void hand_over(runtime::Device& device, const Shared<Event>& event, const Arguments& arguments) {
  if (arguments.done == nullptr) return;
  device.retain_for_caller(event.get());
  *arguments.done = for_caller(event.get());
}

}  // namespace clfold
