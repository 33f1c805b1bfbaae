#include "host/host_call.hpp"

#include "host/host_lists.hpp"
#include "tensors/types.hpp"

namespace clfold {

using detail::HostType;

void check_host_type(HostType host, Type type, std::string_view role) {
  if (host.kind == HostType::raw_bytes) return;
  const TypeRow& row = info(type);
  const bool has_no_cpp_type = row.kind == TypeRow::floating && row.size <= 2;
  const bool same_kind =
      (host.kind == (row.part ? HostType::opaque : HostType::floating) &&
       row.kind == TypeRow::floating) ||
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

HostBytes check_host_call(const CheckedDesc& problem, const std::vector<HostInput>& inputs,
                          const std::vector<HostOutput>& outputs, Buffer records) {
  std::size_t i = records != nullptr ? 1 : 0;
  check_counts(problem, i + inputs.size(), outputs.size());
  PerTensor<Placed> places{Placed{records}};
  HostBytes hosts;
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

void reduce_and_read(const detail::ReductionState& state, Call call,
                     std::span<std::byte* const> results) {
  call.wants_event = true;
  const Shared<Event> done = enqueue_call(state, call);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::size_t tensor = state.problem.input_count() + i;
    const Operand& dst = call.operands[tensor];
    const ByteRange range = state.problem.tensors[tensor].range;
    if (range.size() == 0) continue;
    state.device().read(call.queue, dst.buffer,
                        range.begin + static_cast<std::size_t>(dst.byte_offset),
                        {results[i], range.size()}, after(done));
  }
}

void run_on_host(const detail::ReductionState& state, Call call,
                 const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs) {
  Buffer records = call.operands[0].buffer;
  const auto hosts = check_host_call(state.problem, inputs, outputs, records);
  call.queue = state.engine->queue.get();
  check_not_captured(state.device(), call.queue, "a call on host memory");
  // A destination is copied in too, so that the bytes between its elements come back unchanged.
  const std::vector<Shared<Buffer>> buffers = wrap_host_memory(state, hosts, call);
  std::vector<std::byte*> results;
  for (const CallTensor& dst :
       std::span(state.problem.tensors).subspan(state.problem.input_count()))
    results.push_back(outputs[results.size()].bytes().data() + dst.range.begin);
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
  if (!status.fault()) return;
  checking::check_lists(state.problem.desc, {hosts.begin(), hosts.end()});
  fail(ErrorCode::driver, "the device found a bad value in {}, which has none",
       status.fault()->list);
}

}  // namespace clfold
