// The caller's OpenCL handles as the runtime's, and back. The rest of the engine knows no driver.
#pragma once

#include <clfold/engine.hpp>

#include "device.hpp"

namespace clfold {

using runtime::after, runtime::DeviceFacts, runtime::Kernel;
using runtime::Buffer, runtime::Event, runtime::Events, runtime::Module, runtime::Queue,
    runtime::Shared;

inline Buffer unwrap(cl_mem buffer) { return reinterpret_cast<Buffer>(buffer); }
inline Queue unwrap(cl_command_queue queue) { return reinterpret_cast<Queue>(queue); }
inline Event unwrap(cl_event event) { return reinterpret_cast<Event>(event); }

inline auto for_caller(Buffer buffer) { return reinterpret_cast<cl_mem>(buffer); }
inline auto for_caller(Queue queue) { return reinterpret_cast<cl_command_queue>(queue); }
inline auto for_caller(Event event) { return reinterpret_cast<cl_event>(event); }
inline auto for_caller(Module module) { return reinterpret_cast<cl_program>(module); }

runtime::Device& device_of(const Engine& engine);
bool may_compile(const Engine& engine);

}  // namespace clfold
