#include "call.hpp"

#include "buffer.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

/// Where a tensor's bytes are, in the terms of BufferFacts.
struct Placed {
  cl_mem allocation = nullptr;
  std::uintptr_t origin = 0;
};

Placed place(const detail::ReductionState& state, Operand operand, bool is_dst) {
  const std::string_view role = is_dst ? "dst" : "src";
  const TensorDesc& tensor = is_dst ? state.dst : state.desc.src;
  const ByteRange range = is_dst ? state.dst_range : state.src_range;
  if (range.size() == 0) return {};
  if (operand.buffer == nullptr) refuse("the {} buffer is null", role);
  const BufferFacts facts = read_facts(operand.buffer);
  const auto offset = static_cast<std::size_t>(operand.byte_offset);
  if (facts.context != state.engine->context()) {
    refuse("the {} buffer belongs to another context than the engine's", role);
  }
  if ((facts.flags & (is_dst ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0) {
    refuse("the {} buffer is {}-only for kernels", role, is_dst ? "read" : "write");
  }
  if ((facts.start + offset) % size_of(tensor.type) != 0) {
    refuse("{} at byte offset {} is misaligned; {} needs a multiple of {}", role,
           operand.byte_offset, to_string(tensor.type), size_of(tensor.type));
  }
  if (offset + range.end > facts.size) {
    refuse("the {} buffer has {} bytes, but {} {} at byte offset {} needs {}", role, facts.size,
           to_string(tensor.type), tensor.shape, operand.byte_offset, offset + range.end);
  }
  return {facts.allocation, facts.start + offset};
}

template <class T>
std::span<const std::byte> bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

std::int64_t element_offset(Operand operand, Type type, std::int64_t nest_offset) {
  return operand.byte_offset / static_cast<std::int64_t>(size_of(type)) + nest_offset;
}

/// The plan's kernel, or, if the source is not at the alignment that the plan assumed, its twin
/// that loads from any address. That adds in the same order, and so gives the same bits.
std::shared_ptr<const Kernel> kernel_for(const detail::ReductionState& state, std::size_t index,
                                         Operand src, std::uintptr_t src_origin) {
  KernelConfig config = state.plan.phases[index].config;
  const std::size_t vector_bytes =
      static_cast<std::size_t>(config.vect_size) * size_of(config.src_type);
  // A buffer that wraps host memory may be read at the host's address, or in an aligned copy.
  const std::uintptr_t address_bits = src_origin | static_cast<std::uintptr_t>(src.byte_offset);
  if (config.load != Load::aligned || address_bits % vector_bytes == 0) {
    return state.phases[index].kernel;
  }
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

cl::Event enqueue_phase(const detail::ReductionState& state, std::size_t index, const Call& call,
                        std::uintptr_t src_origin, cl_mem workspace, bool wants_event) {
  const Phase& phase = state.plan.phases[index];
  const bool from_workspace = phase.config.load == Load::states;
  cl_mem src = from_workspace ? workspace : call.src.buffer;
  cl_mem scratch = from_workspace ? nullptr : workspace;
  const std::int64_t src_offset =
      from_workspace ? 0 : element_offset(call.src, state.desc.src.type, phase.nest.src_offset);
  const std::int64_t dst_offset = element_offset(call.dst, state.dst.type, phase.nest.dst_offset);
  const std::array arguments{
      bytes_of(src),        bytes_of(src_offset), bytes_of(call.dst.buffer),
      bytes_of(dst_offset), bytes_of(scratch),    std::span(state.phases[index].launch_values)};
  cl::Event done;
  kernel_for(state, index, call.src, src_origin)
      ->enqueue(call.queue,
                {.arguments = arguments,
                 .groups = {static_cast<std::size_t>(phase.groups),
                            static_cast<std::size_t>(phase.splits)},
                 .group_size = static_cast<std::size_t>(phase.config.group_size),
                 .wait_for = call.wait_for},
                wants_event ? &done() : nullptr);
  return done;
}

}  // namespace

void check_apart(const detail::ReductionState& state, std::uintptr_t src, std::uintptr_t dst) {
  if (state.src_range.size() > 0 && src + state.src_range.begin < dst + state.dst_range.end &&
      dst + state.dst_range.begin < src + state.src_range.end) {
    refuse(
        "src and dst overlap in memory; the bytes from dst's first element to its last must lie "
        "outside those from src's first to its last");
  }
}

void enqueue_call(const detail::ReductionState& state, const Call& call) {
  if (call.queue == nullptr) refuse("the queue is null; pass one, such as Engine::queue()");
  if (state.phases.empty()) {
    check(clEnqueueMarkerWithWaitList(call.queue, static_cast<cl_uint>(call.wait_for.size()),
                                      call.wait_for.empty() ? nullptr : call.wait_for.data(),
                                      call.done),
          "enqueuing a marker");
    return;
  }
  const Placed src = place(state, call.src, false);
  const Placed dst = place(state, call.dst, true);
  if (src.allocation == dst.allocation) check_apart(state, src.origin, dst.origin);

  const bool has_workspace = state.plan.workspace_bytes > 0;
  const bool tracked = has_workspace && is_out_of_order(call.queue);
  Workspace workspace;
  if (has_workspace)
    workspace = state.engine->workspaces.take(call.queue, state.plan.workspace_bytes);

  Call step = call;
  if (state.src_range.size() == 0) step.src = {};
  cl::Event done;
  for (std::size_t index = 0; index < state.phases.size(); ++index) {
    const bool last = index + 1 == state.phases.size();
    done = enqueue_phase(state, index, step, src.origin, workspace.buffer(),
                         tracked || (last && call.done != nullptr));
    step.wait_for = std::span(&done(), tracked ? 1 : 0);
  }
  if (tracked) workspace.done = done;
  if (has_workspace) state.engine->workspaces.give_back(std::move(workspace));
  if (call.done != nullptr) *call.done = std::exchange(done(), nullptr);
}

}  // namespace clfold
