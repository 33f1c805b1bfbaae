#include "host/host_call.hpp"

#include "host/scalar.hpp"
#include "refuse.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

using detail::HostType;

/// `host` has the host's bytes of each of the state's tensors.
[[noreturn]] void refuse_list(const detail::ReductionState& state, Status::Fault fault,
                              const PerTensor<std::span<const std::byte>>& host) {
  const auto list = std::ranges::find(state.problem.tensors, fault.list, &CallTensor::role);
  const auto at = [&](std::int64_t position) {
    const Type type = list->desc.type;
    return checking::to_text(
        checking::load(
            type, host.at(static_cast<std::size_t>(list - state.problem.tensors.begin())).data() +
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
         nest.reduced.front().extent, state.problem.desc.indices ? "indices" : "rows");
}

}  // namespace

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

void check_host_memory(HostType type, std::size_t bytes, const CallTensor& tensor) {
  check_host_type(type, tensor.desc.type, tensor.role);
  if (bytes >= tensor.range.end) return;
  refuse("the {} span has {} bytes, but {} {} needs {}", tensor.role, bytes,
         to_string(tensor.desc.type), tensor.desc.shape, tensor.range.end);
}

Shared<Buffer> wrap(const detail::EngineState& engine, std::span<const std::byte> host,
                    const CallTensor& whole, ByteRange range) {
  const TensorDesc& tensor = whole.desc;
  const std::string& role = whole.role;
  if (range.size() == 0) return {};
  if (range.size() > engine.device->facts.max_buffer_bytes) {
    throw Error(
        ErrorCode::out_of_memory,
        fmt::format("{} covers {} bytes, but the largest buffer on {} has {}", role, range.size(),
                    engine.device->facts.name, engine.device->facts.max_buffer_bytes));
  }
  const std::byte* start = host.data() + range.begin;
  const bool in_place = engine.device->facts.shares_host_memory &&
                        reinterpret_cast<std::uintptr_t>(start) % size_of(tensor.type) == 0;
  return engine.device->wrap({start, range.size()}, {whole.is_dst, in_place}, role);
}

void reduce_and_read(const detail::ReductionState& state, Call call,
                     std::span<std::byte* const> results) {
  call.wants_event = true;
  const Shared<Event> done = enqueue_call(state, call);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::size_t tensor = state.problem.input_count() + i;
    state.device().read(call.queue, call.operands[tensor].buffer, 0,
                        {results[i], state.problem.tensors[tensor].range.size()}, after(done));
  }
}

void run_on_host(const detail::ReductionState& state, Call call,
                 const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs,
                 std::size_t on_device) {
  check_counts(state.problem, on_device + inputs.size(), outputs.size());
  PerTensor<Shared<Buffer>> buffers;
  PerTensor<Placed> places;
  for (std::size_t i = 0; i < on_device; ++i) places[i].allocation = call.operands[i].buffer;
  PerTensor<std::span<const std::byte>> hosts;
  std::vector<std::byte*> results;
  for (std::size_t i = on_device; i < state.problem.tensors.size(); ++i) {
    const CallTensor& tensor = state.problem.tensors[i];
    const HostOutput* output = tensor.is_dst ? &outputs[i - state.problem.input_count()] : nullptr;
    const HostInput* input = tensor.is_dst ? nullptr : &inputs[i - on_device];
    const std::span<const std::byte> host = tensor.is_dst ? output->bytes() : input->bytes();
    check_host_memory(tensor.is_dst ? HostType::of(*output) : HostType::of(*input), host.size(),
                      tensor);
    // Starting on a whole vector keeps a source's copy at the alignment that the plan assumed. A
    // destination is copied too, so that the bytes between its elements come back unchanged.
    const ByteRange range{tensor.is_dst ? tensor.range.begin : tensor.range.begin / 16 * 16,
                          tensor.range.end};
    buffers[i] = wrap(*state.engine, host, tensor, range);
    call.operands[i] = {buffers[i].get(), -static_cast<std::int64_t>(range.begin)};
    hosts[i] = host;
    places[i].origin = reinterpret_cast<std::uintptr_t>(host.data());
    if (tensor.is_dst) results.push_back(output->bytes().data() + range.begin);
  }
  if (state.phases.empty()) return;
  check_apart(state.problem, places);
  Status status;
  const std::span status_bytes = std::as_writable_bytes(std::span(&status, 1));
  Shared<Buffer> status_buffer;
  if (is_ragged(state.problem.desc)) {
    status_buffer = state.device().wrap(status_bytes, {.writable = true}, "the status");
    call.status = Operand{status_buffer.get()};
  }
  try {
    reduce_and_read(state, call, results);
  } catch (...) {
    state.device().drain(call.queue);  // a kernel may still be reading the caller's memory
    throw;
  }
  if (!call.status) return;
  state.device().read(call.queue, status_buffer.get(), 0, status_bytes, {});
  if (const std::optional<Status::Fault> fault = status.fault()) refuse_list(state, *fault, hosts);
}

}  // namespace clfold
