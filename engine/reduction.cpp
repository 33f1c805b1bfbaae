#include <limits>

#include "buffer.hpp"
#include "call.hpp"
#include "refuse.hpp"
#include "scalar.hpp"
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

void check_counts(const detail::ReductionState& state, std::size_t inputs, std::size_t outputs) {
  if (inputs == state.input_count() && outputs == state.desc.output_count()) return;
  std::vector<std::string_view> roles;
  for (const detail::Tensor& tensor : state.tensors) roles.emplace_back(tensor.role);
  refuse("the call has {} inputs and {} outputs, but this reduction takes {} and {}: {}", inputs,
         outputs, state.input_count(), state.desc.output_count(), fmt::join(roles, ", "));
}

/// `host` has the host's bytes of each of the state's tensors.
[[noreturn]] void refuse_list(const detail::ReductionState& state, Status::Fault fault,
                              const PerTensor<std::span<const std::byte>>& host) {
  const auto list = std::ranges::find(state.tensors, fault.list, &detail::Tensor::role);
  const auto at = [&](std::int64_t position) {
    const Type type = list->desc.type;
    return support::to_text(
        support::load(type, host.at(static_cast<std::size_t>(list - state.tensors.begin())).data() +
                                static_cast<std::size_t>(position) * size_of(type)),
        type);
  };
  const Nest& nest = state.plan.phases.back().nest;
  if (fault.position >= Status::last_position)
    refuse("{} has a bad value at position {} or later", fault.list, fault.position);
  if (fault.list != "segments") {
    const bool keys = fault.list == "keys";
    refuse("{}[{}] is {}; use 0 to {}, one for each {}", fault.list, fault.position,
           at(fault.position), (keys ? nest.kept.back().extent : nest.source_rows) - 1,
           keys ? "bin" : "row of the source");
  }
  refuse("segments[{}] is {}; use {} to {}: offsets may not fall, nor pass the number of {}",
         fault.position, at(fault.position), fault.position > 0 ? at(fault.position - 1) : "0",
         nest.reduced.front().extent, state.desc.indices ? "indices" : "rows");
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
                const detail::Tensor& whole, ByteRange range) {
  const TensorDesc& tensor = whole.desc;
  const std::string& role = whole.role;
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
  const cl_mem_flags access = whole.is_dst ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  return make_buffer(engine.context,
                     access | (in_place ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR), range.size(),
                     start, role);
}

/// Each destination's buffer holds just its bytes, which are read into the host's at `results`.
void reduce_and_read(const detail::ReductionState& state, Call call,
                     std::span<std::byte* const> results) {
  cl::Event done;
  call.done = &done();
  enqueue_call(state, call);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::size_t tensor = state.input_count() + i;
    check(clEnqueueReadBuffer(call.queue, call.operands[tensor].buffer, CL_TRUE, 0,
                              state.tensors[tensor].range.size(), results[i], 1, &done(), nullptr),
          "reading the result");
  }
}

}  // namespace

std::optional<Status::Fault> Status::fault() const {
  for (std::size_t list = 0; list < list_names.size(); ++list) {
    if (words.at(list) != 0) return Fault{list_names.at(list), ~words.at(list)};
  }
  return {};
}

Reduction::Reduction(std::shared_ptr<const detail::ReductionState> state)
    : state_(std::move(state)) {}

void Reduction::enqueue(cl_command_queue queue, Memory src, Memory dst) const {
  check_counts(*state_, 1, 1);
  enqueue_call(*state_, {.queue = queue, .operands = {operand(src, "src"), operand(dst, "dst")}});
}

void Reduction::enqueue(cl_command_queue queue, const Arguments& arguments) const {
  const std::size_t inputs = arguments.inputs.size();
  check_counts(*state_, inputs, arguments.outputs.size());
  Call call{.queue = queue,
            .params = &arguments.params,
            .wait_for = arguments.wait_for,
            .done = arguments.done};
  if (arguments.status) call.status = operand(*arguments.status, "status");
  if (const auto* memory = std::get_if<Memory>(&arguments.workspace))
    call.workspace = operand(*memory, "workspace");
  if (const auto* own = std::get_if<Workspace>(&arguments.workspace)) {
    if (own->bytes() < workspace_bytes())
      refuse("the workspace has {} bytes, but this reduction needs {}", own->bytes(),
             workspace_bytes());
    call.workspace = Operand{own->state_->buffer()};
    call.dirty_bytes = &own->state_->dirty_bytes;
  }
  for (std::size_t i = 0; i < state_->tensors.size(); ++i) {
    call.operands[i] = operand(i < inputs ? arguments.inputs[i] : arguments.outputs[i - inputs],
                               state_->tensors[i].role);
  }
  enqueue_call(*state_, call);
}

void Reduction::run(const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs,
                    const Params& params) const {
  const detail::ReductionState& state = *state_;
  check_counts(*state_, inputs.size(), outputs.size());
  Call call{.queue = state.engine->queue(), .params = &params};
  PerTensor<cl::Buffer> buffers;
  PerTensor<Placed> places;
  PerTensor<std::span<const std::byte>> hosts;
  std::vector<std::byte*> results;
  for (std::size_t i = 0; i < state.tensors.size(); ++i) {
    const detail::Tensor& tensor = state.tensors[i];
    const HostOutput* output = tensor.is_dst ? &outputs[i - inputs.size()] : nullptr;
    const std::span<const std::byte> host = tensor.is_dst ? output->bytes_ : inputs[i].bytes_;
    check_host_type(tensor.is_dst ? output->type_ : inputs[i].type_, tensor.desc.type, tensor.role);
    // Starting on a whole vector keeps a source's copy at the alignment that the plan assumed.
    const ByteRange range{tensor.is_dst ? tensor.range.begin : tensor.range.begin / 16 * 16,
                          tensor.range.end};
    buffers[i] = wrap(*state.engine, host, tensor, range);
    call.operands[i] = {buffers[i](), -static_cast<std::int64_t>(range.begin)};
    hosts[i] = host;
    places[i].origin = reinterpret_cast<std::uintptr_t>(host.data());
    if (tensor.is_dst) results.push_back(output->bytes_.data() + range.begin);
  }
  if (state.phases.empty()) return;
  check_apart(state, places);
  Status status;
  cl::Buffer status_buffer;
  if (is_ragged(state.desc)) {
    status_buffer = make_buffer(state.engine->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                sizeof status, &status, "the status");
    call.status = Operand{status_buffer()};
  }
  try {
    reduce_and_read(state, call, results);
  } catch (...) {
    state.engine->queue.finish();  // a kernel may still be reading the caller's memory
    throw;
  }
  if (!call.status) return;
  check(state.engine->queue.enqueueReadBuffer(status_buffer, CL_TRUE, 0, sizeof status, &status),
        "reading the status");
  if (const std::optional<Status::Fault> fault = status.fault()) refuse_list(state, *fault, hosts);
}

void Reduction::read_bytes(cl_command_queue queue, Memory src, std::span<std::byte> result,
                           HostType type) const {
  check_counts(*state_, 1, 1);
  const ByteRange range = state_->tensors.back().range;
  if (range.size() != size_of(dst().type)) {
    refuse("read returns one element, but dst has shape {}; use enqueue or run", dst().shape);
  }
  if (state_->tensors.back().accumulates)
    refuse("read has no destination for the post-op sum to add to; use enqueue or run");
  if (type.kind == HostType::raw_bytes) type.kind = HostType::unsigned_integer;
  check_host_type(type, dst().type, "dst");
  const cl::Buffer buffer =
      make_buffer(state_->engine->context, CL_MEM_READ_WRITE, result.size(), nullptr, "the result");
  const Operand into{buffer(), -static_cast<std::int64_t>(range.begin)};
  reduce_and_read(*state_, {.queue = queue, .operands = {operand(src, "src"), into}},
                  std::array{result.data()});
}

const TensorDesc& Reduction::dst(std::size_t output) const {
  if (output >= desc().output_count())
    refuse("there is no output {}; use 0 to {}", output, desc().output_count() - 1);
  return state_->tensors[state_->input_count() + output].desc;
}

const ReductionDesc& Reduction::desc() const { return state_->desc; }
const Plan& Reduction::plan() const { return state_->plan; }
std::size_t Reduction::workspace_bytes() const { return state_->plan.workspace_bytes; }
std::string Reduction::source() const { return generate(state_->plan, state_->engine->target); }

}  // namespace clfold
