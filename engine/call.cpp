#include "call.hpp"

#include "buffer.hpp"
#include "key_check.hpp"
#include "launch.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

using detail::ReductionState;

Placed place(const ReductionState& state, const detail::Tensor& tensor, Operand operand) {
  const std::string& role = tensor.role;
  const Type type = tensor.desc.type;
  if (tensor.range.size() == 0) return {};
  if (operand.buffer == nullptr) refuse("the {} buffer is null", role);
  const BufferFacts facts = read_facts(operand.buffer);
  const auto offset = static_cast<std::size_t>(operand.byte_offset);
  if (facts.context != state.engine->context()) {
    refuse("the {} buffer belongs to another context than the engine's", role);
  }
  if ((facts.flags & (tensor.is_dst ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0) {
    refuse("the {} buffer is {}-only for kernels", role, tensor.is_dst ? "read" : "write");
  }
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
  void add(cl_mem buffer, std::int64_t offset) {
    add(buffer);
    offsets_.at(count_) = offset;
    add_bytes(std::as_bytes(std::span(&offsets_[count_], 1)));
  }

  void add(cl_mem buffer) {
    buffers_.at(count_) = buffer;
    add_bytes(std::as_bytes(std::span(&buffers_[count_], 1)));
  }

  void add_bytes(std::span<const std::byte> bytes) { list_.at(count_++) = bytes; }
  [[nodiscard]] std::span<const std::span<const std::byte>> list() const {
    return {list_.data(), count_};
  }

 private:
  static constexpr std::size_t most = 2 * (std::tuple_size_v<PerTensor<int>> + 1) + 2;
  std::array<cl_mem, most> buffers_{};
  std::array<std::int64_t, most> offsets_{};
  std::array<std::span<const std::byte>, most> list_{};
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
  cl_mem workspace = nullptr;
  std::vector<std::vector<std::byte>> launch_values{};  ///< empty where the reduction's own serve
};

/// The buffer, and the offset in its elements.
std::pair<cl_mem, std::int64_t> bound(const ReductionState& state, const Binding& binding,
                                      const Call& call, const Prepared& prepared) {
  if (binding.kind == Binding::workspace) return {prepared.workspace, binding.offset};
  if (binding.kind == Binding::status && call.status)
    return {call.status->buffer, call.status->byte_offset / 4};
  if (binding.kind != Binding::input && binding.kind != Binding::output) return {};
  const std::size_t i =
      binding.number + (binding.kind == Binding::output ? state.input_count() : 0);
  const detail::Tensor& tensor = state.tensors[i];
  const Operand operand = tensor.range.size() > 0 ? call.operands[i] : Operand();
  return {
      operand.buffer,
      operand.byte_offset / static_cast<std::int64_t>(size_of(tensor.desc.type)) + binding.offset};
}

cl::Event enqueue_phase(const ReductionState& state, std::size_t index, const Call& call,
                        const Prepared& prepared, bool wants_event) {
  const Phase& phase = state.plan.phases[index];
  ArgumentList arguments;
  for (const Binding& binding : state.phases[index].bindings) {
    const auto [buffer, offset] = bound(state, binding, call, prepared);
    arguments.add(buffer, offset);
  }
  // A second pass of dense data has the workspace as its source.
  const bool is_source =
      phase.config.load == Load::states && phase.config.grouping == Grouping::axes;
  arguments.add(is_source ? nullptr : prepared.workspace);
  arguments.add_bytes(prepared.launch_values.empty() ? state.phases[index].launch_values
                                                     : prepared.launch_values[index]);
  cl::Event done;
  kernel_for(state, index, state.tensors[0].range.size() > 0 ? call.operands[0] : Operand(),
             prepared.src_origin)
      ->enqueue(call.queue,
                {.arguments = arguments.list(),
                 .groups = {static_cast<std::size_t>(phase.groups),
                            static_cast<std::size_t>(phase.splits)},
                 .group_size = static_cast<std::size_t>(phase.config.group_size),
                 .wait_for = call.wait_for},
                wants_event ? &done() : nullptr);
  return done;
}

/// For a call that has parameters of its own, or needs some.
std::vector<std::vector<std::byte>> own_launch_values(const ReductionState& state,
                                                      const Params* params) {
  if ((params == nullptr || params->empty()) && !state.phases.back().launch_values.empty())
    return {};
  const Parameters parameters(state.desc, params);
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

void check_status(const ReductionState& state, Operand status, const PerTensor<Placed>& places) {
  static const detail::Tensor tensor{{Type::u32, {4}}, {0, sizeof(Status)}, "status", true};
  const Placed placed = place(state, tensor, status);
  for (std::size_t i = 0; i < state.tensors.size(); ++i) {
    if (overlap(places[i], state.tensors[i].range, placed, tensor.range))
      refuse("{} and status overlap in memory", state.tensors[i].role);
  }
}

}  // namespace

void check_apart(const ReductionState& state, const PerTensor<Placed>& places) {
  for (std::size_t d = state.input_count(); d < state.tensors.size(); ++d) {
    const detail::Tensor& dst = state.tensors[d];
    for (std::size_t i = 0; i < d; ++i) {
      const detail::Tensor& other = state.tensors[i];
      if (overlap(places[i], other.range, places[d], dst.range)) {
        refuse(
            "{0} and {1} overlap in memory; the bytes from {1}'s first element to its last must "
            "lie "
            "outside those from {0}'s first to its last",
            other.role, dst.role);
      }
    }
  }
}

void enqueue_call(const ReductionState& state, const Call& call) {
  if (call.queue == nullptr) refuse("the queue is null; pass one, such as Engine::queue()");
  if (state.phases.empty()) {
    check(clEnqueueMarkerWithWaitList(call.queue, static_cast<cl_uint>(call.wait_for.size()),
                                      call.wait_for.empty() ? nullptr : call.wait_for.data(),
                                      call.done),
          "enqueuing a marker");
    return;
  }
  PerTensor<Placed> places;
  for (std::size_t i = 0; i < state.tensors.size(); ++i)
    places[i] = place(state, state.tensors[i], call.operands[i]);
  check_apart(state, places);
  if (call.status) check_status(state, *call.status, places);
  Prepared prepared{.src_origin = places[0].origin,
                    .launch_values = own_launch_values(state, call.params)};

  const bool has_workspace = state.plan.workspace_bytes > 0;
  const bool tracked = has_workspace && is_out_of_order(call.queue);
  Workspace workspace;
  if (has_workspace) workspace = state.workspaces().take(call.queue, state.plan.workspace_bytes);
  prepared.workspace = workspace.buffer();

  Call step = call;
  cl::Event done;
  for (std::size_t index = 0; index < state.phases.size(); ++index) {
    const bool last = index + 1 == state.phases.size();
    done = enqueue_phase(state, index, step, prepared, tracked || (last && call.done != nullptr));
    step.wait_for = std::span(&done(), tracked ? 1 : 0);
  }
  if (tracked) workspace.done = done;
  if (has_workspace) state.workspaces().give_back(std::move(workspace));
  if (call.done != nullptr) *call.done = std::exchange(done(), nullptr);
}

}  // namespace clfold
