#include "handles.hpp"

#include "refuse.hpp"

namespace clfold {
namespace {

bool is_cuda(const runtime::Device& device) { return device.facts.cuda_ordinal.has_value(); }

[[noreturn]] void refuse_other_runtime(const runtime::Device& device, std::string_view what,
                                       std::string_view remedy) {
  refuse("{} is {}'s, but this engine runs through {}; {}", what,
         is_cuda(device) ? "OpenCL" : "CUDA", is_cuda(device) ? "CUDA" : "OpenCL",
         is_cuda(device) ? remedy : "make an engine for the device cuda:0");
}

}  // namespace

Operand operand(const runtime::Device& device, Memory memory, std::string_view role) {
  if (memory.address() != nullptr) {
    // As with a buffer, the kernel gets an aligned start and an offset.
    const std::size_t skew = reinterpret_cast<std::uintptr_t>(memory.address()) % 16;
    const auto* start = static_cast<const std::byte*>(memory.address()) - skew;
    return {reinterpret_cast<Buffer>(const_cast<std::byte*>(start)),
            static_cast<std::int64_t>(skew), true,
            std::min(memory.bytes(), SIZE_MAX - skew) + skew};
  }
  if (is_cuda(device) && memory.buffer() != nullptr)
    refuse_other_runtime(device, fmt::format("the {} buffer", role), "pass a Memory::pointer");
  if (memory.byte_offset() > INT64_MAX)
    refuse("the {} byte offset {} overflows 63 bits", role, memory.byte_offset());
  return {reinterpret_cast<Buffer>(memory.buffer()),
          static_cast<std::int64_t>(memory.byte_offset())};
}

Queue queue_of(const runtime::Device& device, Stream stream) {
  if (is_cuda(device) ? stream.queue() != nullptr : stream.cuda() != nullptr)
    refuse_other_runtime(device, "the queue or stream", "pass a cudaStream_t");
  if (is_cuda(device)) return reinterpret_cast<Queue>(stream.cuda());
  if (stream.queue() == nullptr) refuse("the queue is null; pass one, such as Engine::queue()");
  return reinterpret_cast<Queue>(stream.queue());
}

Events events_to_wait_for(const runtime::Device& device, const Arguments& arguments) {
  if (is_cuda(device) ? !arguments.wait_for.empty() || arguments.done != nullptr
                      : !arguments.cuda_wait_for.empty() || arguments.cuda_done != nullptr)
    refuse_other_runtime(device, "an event", "use cuda_wait_for and cuda_done");
  Events events;
  for (cl_event event : arguments.wait_for) events.push_back(reinterpret_cast<Event>(event));
  for (CUevent_st* event : arguments.cuda_wait_for)
    events.push_back(reinterpret_cast<Event>(event));
  return events;
}

void hand_over(runtime::Device& device, Queue queue, const Shared<Event>& done,
               const Arguments& arguments) {
  if (arguments.done == nullptr && arguments.cuda_done == nullptr) return;
  auto* callers = reinterpret_cast<Event>(arguments.cuda_done);
  device.hand_over(queue, done.get(), &callers);
  if (arguments.done != nullptr) *arguments.done = reinterpret_cast<cl_event>(callers);
}

Memory for_caller(const runtime::Device& device, Buffer buffer) {
  if (is_cuda(device)) return Memory::pointer(buffer);
  return reinterpret_cast<cl_mem>(buffer);
}

Stream for_caller(const runtime::Device& device, Queue queue) {
  if (is_cuda(device)) return reinterpret_cast<CUstream_st*>(queue);
  return reinterpret_cast<cl_command_queue>(queue);
}

Engine engine_beside(const runtime::Device& device, EngineOptions options) {
  if (!is_cuda(device))
    return {static_cast<cl_context>(device.context()), static_cast<cl_device_id>(device.facts.id),
            options};
  options.device = fmt::format("cuda:{}", *device.facts.cuda_ordinal);
  return Engine(options);
}

}  // namespace clfold
