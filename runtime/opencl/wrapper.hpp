// The OpenCL C++ wrapper, its status codes as clfold's errors, and its objects as handles.
#pragma once

#include <CL/opencl.hpp>

#include "device.hpp"

namespace clfold::runtime::opencl {

/// Throws an Error unless `status` is CL_SUCCESS. `doing` completes "OpenCL failed while ...".
void check(cl_int status, std::string_view doing);

template <cl_uint Name, class Object>
auto query(const Object& object, std::string_view doing) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<Name>(&status);
  check(status, doing);
  return value;
}

/// Makes one of the wrapper's objects, whose constructors take a status last.
template <class Object>
Object create(std::string_view doing, const auto&... arguments) {
  cl_int status = CL_SUCCESS;
  Object object(arguments..., &status);
  check(status, doing);
  return object;
}

inline cl_mem native(Buffer buffer) { return reinterpret_cast<cl_mem>(buffer); }
inline cl_command_queue native(Queue queue) { return reinterpret_cast<cl_command_queue>(queue); }
inline cl_event native(Event event) { return reinterpret_cast<cl_event>(event); }
inline cl::Program native(Module module) {
  return cl::Program(reinterpret_cast<cl_program>(module), true);
}

template <class Handle, class Object>
Shared<Handle> share(Object object) {
  if (object() == nullptr) return {};
  const auto held = std::make_shared<Object>(std::move(object));
  return {held, reinterpret_cast<Handle>(held->get())};
}

/// Calls one of the clEnqueue functions, all of which end in a list to wait for and an event.
Shared<Event> enqueue(std::string_view doing, std::span<const Event> wait_for, bool wants_event,
                      auto function, Queue queue, const auto&... arguments) {
  const auto* events =
      wait_for.empty() ? nullptr : reinterpret_cast<const cl_event*>(wait_for.data());
  cl::Event done;
  check(function(native(queue), arguments..., static_cast<cl_uint>(wait_for.size()), events,
                 wants_event ? &done() : nullptr),
        doing);
  return share<Event>(std::move(done));
}

std::string build_options(const DeviceFacts& facts);

}  // namespace clfold::runtime::opencl
