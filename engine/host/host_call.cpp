#include "host/host_call.hpp"

#include "host/scalar.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

using detail::HostType;

/// `host` has the host's bytes of each of the state's tensors.
[[noreturn]] void refuse_list(const detail::ReductionState& state, Status::Fault fault,
                              const PerTensor<std::span<const std::byte>>& host) {
  const auto list = std::ranges::find(state.problem.tensors, fault.list, &CallTensor::role);
  const std::byte* values =
      host.at(static_cast<std::size_t>(list - state.problem.tensors.begin())).data();
  const Type type = list->desc.type;
  const auto at = [&](std::int64_t position) {
    return checking::to_text(checking::load(type, values + position * info(type).size), type);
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

PerTensor<std::span<const std::byte>> check_host_call(const CheckedDesc& problem,
                                                      const std::vector<HostInput>& inputs,
                                                      const std::vector<HostOutput>& outputs,
                                                      Buffer records) {
  std::size_t i = records != nullptr ? 1 : 0;
  check_counts(problem, i + inputs.size(), outputs.size());
  PerTensor<Placed> places{Placed{records}};
  PerTensor<std::span<const std::byte>> hosts;
  const auto place = [&](const auto& memory) {
    check_host_memory(HostType::of(memory), memory.bytes().size(), problem.tensors[i]);
    hosts[i] = memory.bytes();
    places[i++].origin = reinterpret_cast<std::uintptr_t>(memory.bytes().data());
  };
  std::ranges::for_each(inputs, place);
  std::ranges::for_each(outputs, place);
  check_apart(problem, places);
  return hosts;
}

ByteRange device_range(const CallTensor& tensor) {
  return {tensor.is_dst ? tensor.range.begin : tensor.range.begin / 16 * 16, tensor.range.end};
}

Shared<Buffer> wrap(const detail::EngineState& engine, std::span<const std::byte> host,
                    const CallTensor& tensor) {
  const ByteRange range = device_range(tensor);
  if (range.size() == 0) return {};
  engine.check_fits(range.size(), "{} covers {} bytes", tensor.role, range.size());
  const std::byte* start = host.data() + range.begin;
  const bool in_place = engine.device->facts.shares_host_memory &&
                        reinterpret_cast<std::uintptr_t>(start) % size_of(tensor.desc.type) == 0;
  return engine.device->wrap({start, range.size()}, {tensor.is_dst, in_place}, tensor.role);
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
                 const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs) {
  Buffer records = call.operands[0].buffer;
  const auto hosts = check_host_call(state.problem, inputs, outputs, records);
  call.queue = state.engine->queue.get();
  PerTensor<Shared<Buffer>> buffers;
  std::vector<std::byte*> results;
  for (std::size_t i = records != nullptr ? 1 : 0; i < state.problem.tensors.size(); ++i) {
    const CallTensor& tensor = state.problem.tensors[i];
    // A destination is copied in too, so that the bytes between its elements come back unchanged.
    buffers[i] = wrap(*state.engine, hosts[i], tensor);
    call.operands[i] = {buffers[i].get(), -static_cast<std::int64_t>(device_range(tensor).begin)};
    if (tensor.is_dst)
      results.push_back(outputs[results.size()].bytes().data() + tensor.range.begin);
  }
  if (state.phases.empty()) return;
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
