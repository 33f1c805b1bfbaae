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

inline cl_mem native(Buffer buffer) { return reinterpret_cast<cl_mem>(buffer); }
inline cl_command_queue native(Queue queue) { return reinterpret_cast<cl_command_queue>(queue); }
inline cl_event native(Event event) { return reinterpret_cast<cl_event>(event); }
inline cl_program native(Module module) { return reinterpret_cast<cl_program>(module); }

inline cl_uint count_of(std::span<const Event> events) {
  return static_cast<cl_uint>(events.size());
}

inline const cl_event* native(std::span<const Event> events) {
  return events.empty() ? nullptr : reinterpret_cast<const cl_event*>(events.data());
}

template <class Handle, class Object>
Shared<Handle> share(Object object) {
  if (object() == nullptr) return {};
  const auto held = std::make_shared<Object>(std::move(object));
  return {held, reinterpret_cast<Handle>(held->get())};
}

std::string build_options(const DeviceFacts& facts);

std::shared_ptr<const Kernel> make_kernel(const cl::Program& program, const DeviceFacts& facts,
                                          const char* name);

}  // namespace clfold::runtime::opencl
