#include <limits>

#include "buffer.hpp"
#include "call.hpp"
#include "refuse.hpp"
#include "types.hpp"

namespace clfold {
namespace {

using detail::HostType;

Operand operand(Memory memory, std::string_view role) {
  if (memory.byte_offset() > std::numeric_limits<std::int64_t>::max()) {
    refuse("the {} byte offset {} overflows 63 bits", role, memory.byte_offset());
  }
  return {memory.buffer(), static_cast<std::int64_t>(memory.byte_offset())};
}

void check_host_type(HostType host, Type type, std::string_view role) {
  if (host.kind == HostType::raw_bytes) return;
  const TypeRow& row = info(type);
  const bool has_no_cpp_type = row.kind == TypeRow::floating && row.size == 2;
  const bool same_kind =
      (host.kind == HostType::floating && row.kind == TypeRow::floating) ||
      (host.kind == HostType::signed_integer && row.kind == TypeRow::signed_integer) ||
      (host.kind == HostType::unsigned_integer && row.kind == TypeRow::unsigned_integer);
  if (host.size == size_of(type) && (same_kind || has_no_cpp_type)) return;
  constexpr std::array kinds{"floats", "signed integers", "unsigned integers", "objects"};
  refuse("{} is {}, but the host's elements are {}-byte {}", role, row.name, host.size,
         kinds.at(host.kind));
}

/// A buffer over the bytes that a tensor covers: the host's own if the device can use them, or else
/// a copy. A destination is copied too, so that the bytes between its elements come back unchanged.
cl::Buffer wrap(const detail::EngineState& engine, std::span<const std::byte> host,
                const TensorDesc& tensor, ByteRange range, std::string_view role) {
  if (host.size() < range.end) {
    refuse("the {} span has {} bytes, but {} {} needs {}", role, host.size(),
           to_string(tensor.type), tensor.shape, range.end);
  }
  if (range.size() == 0) return {};
  if (range.size() > engine.facts.max_buffer_bytes) {
    throw Error(ErrorCode::out_of_memory,
                fmt::format("{} covers {} bytes, but the largest buffer on {} has {}", role,
                            range.size(), engine.facts.name, engine.facts.max_buffer_bytes));
  }
  const std::byte* start = host.data() + range.begin;
  const bool in_place = engine.facts.shares_host_memory &&
                        reinterpret_cast<std::uintptr_t>(start) % size_of(tensor.type) == 0;
  const cl_mem_flags access = role == "src" ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
  return make_buffer(engine.context,
                     access | (in_place ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR), range.size(),
                     start, role);
}

/// Reduces into `buffer`, which holds just the destination's bytes, and reads these into `host`.
void reduce_and_read(const detail::ReductionState& state, cl_command_queue queue, Operand src,
                     const cl::Buffer& buffer, std::byte* host) {
  cl::Event done;
  enqueue_call(state, {.queue = queue,
                       .src = src,
                       .dst = {buffer(), -static_cast<std::int64_t>(state.dst_range.begin)},
                       .done = &done()});
  check(clEnqueueReadBuffer(queue, buffer(), CL_TRUE, 0, state.dst_range.size(), host, 1, &done(),
                            nullptr),
        "reading the result");
}

}  // namespace

Reduction::Reduction(std::shared_ptr<const detail::ReductionState> state)
    : state_(std::move(state)) {}

void Reduction::enqueue(cl_command_queue queue, Memory src, Memory dst) const {
  enqueue_call(*state_, {.queue = queue, .src = operand(src, "src"), .dst = operand(dst, "dst")});
}

void Reduction::enqueue(cl_command_queue queue, const Arguments& arguments) const {
  if (arguments.inputs.size() != 1 || arguments.outputs.size() != 1) {
    refuse("the arguments have {} inputs and {} outputs; this reduction takes one of each",
           arguments.inputs.size(), arguments.outputs.size());
  }
  enqueue_call(*state_, {.queue = queue,
                         .src = operand(arguments.inputs.front(), "src"),
                         .dst = operand(arguments.outputs.front(), "dst"),
                         .wait_for = arguments.wait_for,
                         .done = arguments.done});
}

void Reduction::run_bytes(std::span<const std::byte> src, HostType src_type,
                          std::span<std::byte> dst, HostType dst_type) const {
  const detail::ReductionState& state = *state_;
  check_host_type(src_type, state.desc.src.type, "src");
  check_host_type(dst_type, state.dst.type, "dst");
  // Starting on a whole vector keeps a copy at the alignment that the plan assumed.
  const ByteRange src_range{state.src_range.begin / 16 * 16, state.src_range.end};
  const cl::Buffer src_buffer = wrap(*state.engine, src, state.desc.src, src_range, "src");
  const cl::Buffer dst_buffer = wrap(*state.engine, dst, state.dst, state.dst_range, "dst");
  if (state.phases.empty()) return;
  check_apart(state, reinterpret_cast<std::uintptr_t>(src.data()),
              reinterpret_cast<std::uintptr_t>(dst.data()));
  try {
    reduce_and_read(state, state.engine->queue(),
                    {src_buffer(), -static_cast<std::int64_t>(src_range.begin)}, dst_buffer,
                    dst.data() + state.dst_range.begin);
  } catch (...) {
    state.engine->queue.finish();  // a kernel may still be reading the caller's memory
    throw;
  }
}

void Reduction::read_bytes(cl_command_queue queue, Memory src, std::span<std::byte> result,
                           HostType type) const {
  const detail::ReductionState& state = *state_;
  if (state.dst_range.size() != size_of(state.dst.type)) {
    refuse("read returns one element, but dst has shape {}; use enqueue or run", state.dst.shape);
  }
  if (type.kind == HostType::raw_bytes) type.kind = HostType::unsigned_integer;
  check_host_type(type, state.dst.type, "dst");
  const cl::Buffer buffer =
      make_buffer(state.engine->context, CL_MEM_READ_WRITE, result.size(), nullptr, "the result");
  reduce_and_read(state, queue, operand(src, "src"), buffer, result.data());
}

const ReductionDesc& Reduction::desc() const { return state_->desc; }
const TensorDesc& Reduction::dst() const { return state_->dst; }
const Plan& Reduction::plan() const { return state_->plan; }
std::string Reduction::source() const { return generate(state_->plan, state_->engine->target); }

}  // namespace clfold
