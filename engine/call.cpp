#include "call.hpp"

#include "plan/key_check.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

using detail::ReductionState;

/// Refuses memory that the device cannot use so, or that has fewer than `end` bytes. `needs` says
/// what needs them, and is called only for a message.
Placed place(runtime::Device& device, Queue queue, Operand operand, std::string_view role,
             bool reads, bool writes, std::size_t end, std::size_t unit, const auto& needs) {
  if (operand.buffer == nullptr) refuse("the {} buffer is null", role);
  const runtime::BufferFacts facts = device.inspect(operand.memory());
  const auto offset = static_cast<std::size_t>(operand.byte_offset);
  if (!facts.obstacle.empty() && !(facts.unknown && device.is_capturing(queue)))
    refuse("the {} buffer {}", role, facts.obstacle);
  if (writes && !facts.writable) refuse("the {} buffer is read-only for kernels", role);
  if (reads && !facts.readable)
    refuse("the {} buffer is write-only for kernels{}", role,
           writes ? ", but they read it too" : "");
  if ((facts.start + offset) % unit != 0)
    refuse("{} at byte offset {} is misaligned; {} needs a multiple of {}", role,
           operand.byte_offset, needs(), unit);
  const std::size_t size = std::min(facts.size, operand.bytes);
  if (offset + end <= size) return {facts.allocation, facts.start + offset};
  if (operand.is_pointer)
    refuse("the {} buffer has {} bytes from its pointer on, but {} needs {}", role,
           size - std::min(offset, size), needs(), end);
  refuse("the {} buffer has {} bytes, but {} at byte offset {} needs {}", role, size, needs(),
         operand.byte_offset, offset + end);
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

/// Checks the caller's status and workspace, which kernels read and write.
void check_extras(const ReductionState& state, const Call& call, const PerTensor<Placed>& places) {
  const std::size_t bytes = state.plan.workspace_bytes;
  const auto checked = [&](const char* role, Operand operand, std::size_t size, std::size_t unit) {
    const Placed placed = place(state.device(), call.queue, operand, role, true, true, size, unit,
                                [] { return "the call"; });
    for (std::size_t i = 0; i < state.problem.tensors.size(); ++i) {
      if (overlap(places[i], state.problem.tensors[i].range, placed, {0, size}))
        refuse("{} and {} overlap in memory", state.problem.tensors[i].role, role);
    }
    return placed;
  };
  const Placed status = call.status ? checked("status", *call.status, sizeof(Status), 4) : Placed();
  if (!call.workspace || bytes == 0) return;
  const Placed workspace = checked("workspace", *call.workspace, bytes, workspace_alignment);
  if (call.status && overlap(status, {0, sizeof(Status)}, workspace, {0, bytes}))
    refuse("status and workspace overlap in memory");
}

/// A call that has passed its checks.
struct CheckedCall {
  const ReductionState& state;
  const Call& call;
  std::uintptr_t src_origin;
  std::int64_t shift;  ///< the bytes by which the state's leading input starts before the call's
  bool captured = state.device().is_capturing(call.queue);
  std::vector<std::vector<std::byte>> own_values = own_launch_values(state, call.params);

  /// An empty tensor has no buffer, whatever the call gave.
  [[nodiscard]] Operand tensor(std::size_t i) const {
    Operand given = state.problem.tensors[i].range.size() > 0 ? call.operands[i] : Operand();
    if (shift > 0 && i == main_phase(state.plan).nest.lead) given.byte_offset -= shift;
    return given;
  }

  /// The memory, with its offset counted in the argument's elements and not in bytes.
  [[nodiscard]] Operand bound(const Binding& binding, Operand workspace) const {
    Operand memory = binding.kind == Binding::workspace ? workspace : Operand();
    if (binding.kind == Binding::status && call.status) memory = *call.status;
    std::int64_t unit = binding.unit;
    if (binding.kind == Binding::input || binding.kind == Binding::output) {
      const std::size_t i =
          binding.number + (binding.kind == Binding::output ? state.problem.input_count() : 0);
      memory = tensor(i);
      unit = static_cast<std::int64_t>(size_of(state.problem.tensors[i].desc.type));
    }
    memory.byte_offset = memory.byte_offset / unit + binding.offset;
    return memory;
  }

  /// Enqueues the phases in turn, and returns the last one's event if the call wants it or they are
  /// `chained`, which an out-of-order queue needs. Usually it allocates nothing.
  [[nodiscard]] Shared<Event> enqueue(Operand workspace, const Events& wait_for,
                                      bool chained) const {
    constexpr std::size_t most_buffers = std::tuple_size_v<PerTensor<int>> + 2;
    static_assert(2 * most_buffers + 1 <= runtime::most_arguments);
    std::array<Buffer, most_buffers> buffers;
    std::array<std::int64_t, most_buffers> offsets;
    std::array<std::span<const std::byte>, 2 * most_buffers + 1> arguments;
    Shared<Event> done;
    for (std::size_t i = 0; i < state.phases.size(); ++i) {
      const Phase& phase = state.plan.phases[i];
      std::size_t count = 0;
      std::bitset<runtime::most_arguments> pointers;
      for (const Binding& binding : state.phases[i].bindings) {
        const Operand memory = bound(binding, workspace);
        pointers[count] = memory.is_pointer;
        arguments[count] = runtime::argument(buffers.at(count / 2) = memory.buffer);
        arguments[count + 1] = runtime::argument(offsets.at(count / 2) = memory.byte_offset);
        count += 2;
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
          .wants_event = chained || (call.wants_event && i + 1 == state.phases.size()),
          .pointers = pointers};
      const std::shared_ptr<const Kernel> kernel = kernel_for(state, i, tensor(0), src_origin);
      if (captured) state.device().give_to_graph(call.queue, kernel);
      done = kernel->launch(call.queue, launch);
    }
    return done;
  }

  [[nodiscard]] Shared<Event> enqueue_in_callers_workspace() const {
    const std::size_t bytes = state.plan.workspace_bytes;
    const bool zeros = needs_zeros(state.plan);
    // A graph may run between any two later calls, so it can neither trust nor promise zeros.
    detail::WorkspaceState* known = captured ? nullptr : call.known_workspace;
    if (captured && call.known_workspace != nullptr) {
      state.device().give_to_graph(call.queue, call.known_workspace->owned);
      std::size_t& always = call.known_workspace->always_dirty_bytes;
      if (!zeros) always = std::max(always, bytes);
    }
    const std::size_t dirty =
        known != nullptr ? std::max(known->dirty_bytes, known->always_dirty_bytes) : bytes;
    // The workspace counts as dirty until all is enqueued, since a launch may fail.
    if (known != nullptr) known->dirty_bytes = std::max(dirty, bytes);
    Shared<Event> cleared;
    if (zeros && dirty > 0) {
      const auto offset = static_cast<std::size_t>(call.workspace->byte_offset);
      cleared =
          state.device().zero(call.queue, call.workspace->memory(), offset, dirty, call.wait_for);
    }
    Shared<Event> done = enqueue(*call.workspace, cleared ? after(cleared) : call.wait_for,
                                 state.device().is_out_of_order(call.queue));
    if (zeros && known != nullptr) known->dirty_bytes = 0;
    return done;
  }

  [[nodiscard]] Shared<Event> enqueue_in_graphs_workspace() const {
    const Shared<Buffer> buffer =
        state.device().allocate_zeros(state.plan.workspace_bytes, "a graph's workspace");
    state.device().give_to_graph(call.queue, buffer);
    return enqueue({buffer.get()}, call.wait_for, false);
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

Placed place(runtime::Device& device, Queue queue, const CallTensor& tensor, Operand operand) {
  const Type type = tensor.desc.type;
  if (tensor.range.size() == 0) return {};
  return place(device, queue, operand, tensor.role, !tensor.is_dst || tensor.accumulates,
               tensor.is_dst, tensor.range.end, size_of(type),
               [&] { return fmt::format("{} {}", to_string(type), tensor.desc.shape); });
}

bool overlap(Placed a, ByteRange of_a, Placed b, ByteRange of_b) {
  return a.allocation == b.allocation && of_a.size() > 0 && of_b.size() > 0 &&
         a.origin + of_a.begin < b.origin + of_b.end && b.origin + of_b.begin < a.origin + of_a.end;
}

void check_counts(const CheckedDesc& problem, std::size_t inputs, std::size_t outputs) {
  if (inputs == problem.input_count() && outputs == problem.desc.output_count()) return;
  const std::vector<std::string> roles = transformed(problem.tensors, &CallTensor::role);
  refuse("the call has {} inputs and {} outputs, but this reduction takes {} and {}: {}", inputs,
         outputs, problem.input_count(), problem.desc.output_count(), fmt::join(roles, ", "));
}

void check_workspace(runtime::Device& device, Queue queue, Operand memory, std::size_t bytes) {
  place(device, queue, memory, "workspace", true, true, bytes, workspace_alignment,
        [] { return "the workspace"; });
}

Call call_of(const ReductionState& state, Stream stream, const Arguments& arguments) {
  const runtime::Device& device = state.device();
  const std::size_t inputs = arguments.inputs.size();
  check_counts(state.problem, inputs, arguments.outputs.size());
  Call call{.queue = queue_of(device, stream),
            .params = &arguments.params,
            .wait_for = events_to_wait_for(device, arguments),
            .wants_event = arguments.done != nullptr};
  if (arguments.status) call.status = operand(device, *arguments.status, "status");
  if (const auto* memory = std::get_if<Memory>(&arguments.workspace))
    call.workspace = operand(device, *memory, "workspace");
  if (const auto* own = std::get_if<Workspace>(&arguments.workspace)) {
    if (own->bytes() < state.plan.workspace_bytes)
      refuse("the workspace has {} bytes, but this reduction needs {}", own->bytes(),
             state.plan.workspace_bytes);
    call.known_workspace = &detail::WorkspaceState::of(*own);
    if (call.known_workspace->cuda != device.facts.cuda_ordinal.has_value())
      refuse("the workspace is of another runtime than the engine's; make it with this engine");
    call.workspace = call.known_workspace->memory;
  }
  for (std::size_t i = 0; i < state.problem.tensors.size(); ++i) {
    call.operands[i] =
        operand(device, i < inputs ? arguments.inputs[i] : arguments.outputs[i - inputs],
                state.problem.tensors[i].role);
  }
  return call;
}

void check_apart(const CheckedDesc& problem, const PerTensor<Placed>& places, std::size_t first) {
  for (std::size_t d = problem.input_count(); d < problem.tensors.size(); ++d) {
    const CallTensor& dst = problem.tensors[d];
    for (std::size_t i = first; i < d; ++i) {
      const CallTensor& other = problem.tensors[i];
      const auto distance = static_cast<std::int64_t>(places[d].origin - places[i].origin);
      if (!overlap(places[i], other.range, places[d], dst.range) ||
          (other.is_dst && interleave(other.desc, dst.desc, distance)))
        continue;
      if (d == problem.input_count() && problem.desc.alg.applies() &&
          i < problem.desc.input_count()) {
        if (coincide(other.desc, dst.desc, distance)) continue;
        refuse(
            "{0} and {1} partly overlap in memory; for {2} to work in place, each element of {1} "
            "must lie exactly on the same element of {0}",
            other.role, dst.role, problem.desc.alg.name());
      }
      refuse(
          "{0} and {1} overlap in memory; the bytes from {1}'s first element to its last must "
          "lie outside those from {0}'s first to its last{2}",
          other.role, dst.role,
          other.is_dst ? ", unless their elements interleave at a fixed stride" : "");
    }
  }
}

Shared<Event> enqueue_call(const ReductionState& state, const Call& call) {
  if (state.phases.empty()) return state.device().record(call.queue, call.wait_for);
  PerTensor<Placed> places;
  for (std::size_t i = 0; i < state.problem.tensors.size(); ++i)
    places[i] = place(state.device(), call.queue, state.problem.tensors[i], call.operands[i]);
  check_apart(state.problem, places);
  check_extras(state, call, places);

  // A source that starts within a vector takes the plan for that offset in the descriptor, if any.
  const std::size_t lead = main_phase(state.plan).nest.lead;
  const std::size_t skew = places[lead].origin % 16;
  const ReductionState* shifted =
      skew == 0 || call.operands[lead].byte_offset % 16 == 0
          ? nullptr
          : state.shifted_by(skew, call.workspace ? state.plan.workspace_bytes : SIZE_MAX);
  const std::size_t shift = shifted != nullptr ? skew : 0;
  const CheckedCall checked{shifted != nullptr ? *shifted : state, call,
                            places[0].origin - (lead == 0 ? shift : 0),
                            static_cast<std::int64_t>(shift)};
  if (checked.state.plan.workspace_bytes == 0) return checked.enqueue({}, call.wait_for, false);
  const bool borrowed = call.known_workspace != nullptr && !call.known_workspace->owned;
  if (call.workspace && !(borrowed && checked.captured))
    return checked.enqueue_in_callers_workspace();
  return checked.captured ? checked.enqueue_in_graphs_workspace()
                          : checked.enqueue_in_lent_workspace();
}

void check_not_captured(runtime::Device& device, Queue queue, std::string_view what) {
  if (device.is_capturing(queue))
    refuse("{} cannot be captured in a graph; only Reduction::enqueue can", what);
}

}  // namespace clfold
