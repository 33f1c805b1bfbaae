// The caller's OpenCL and CUDA handles as the runtime's, and back. The rest of the engine knows no
// driver.
#pragma once

#include <clfold/engine.hpp>

#include "device.hpp"

namespace clfold {

using runtime::after, runtime::DeviceFacts, runtime::Kernel;
using runtime::Buffer, runtime::Event, runtime::Events, runtime::Module, runtime::Queue,
    runtime::Shared;

/// A buffer, and where in it the descriptor's element offset 0 is. That may be before its start, if
/// the buffer holds only the bytes that the tensor covers.
struct Operand {
  Buffer buffer = nullptr;
  std::int64_t byte_offset = 0;
  bool is_pointer = false;
  std::size_t bytes = SIZE_MAX;  ///< from the buffer's start, if the caller said how many there are

  [[nodiscard]] runtime::DeviceMemory memory() const { return {buffer, is_pointer}; }
};

// These refuse a handle of the other runtime's. `role` is for messages.
Operand operand(const runtime::Device& device, Memory memory, std::string_view role);
Queue queue_of(const runtime::Device& device, Stream stream);
Events events_to_wait_for(const runtime::Device& device, const Arguments& arguments);

/// Gives the caller the queue's last event, `done`, if the arguments ask for it.
void hand_over(runtime::Device& device, Queue queue, const Shared<Event>& done,
               const Arguments& arguments);

Memory for_caller(const runtime::Device& device, Buffer buffer);
Stream for_caller(const runtime::Device& device, Queue queue);

runtime::Device& device_of(const Engine& engine);
Queue queue_of(const Engine& engine);
bool may_compile(const Engine& engine);

/// A new engine on that device, whose buffers serve on both.
Engine engine_beside(const runtime::Device& device, EngineOptions options);

}  // namespace clfold
