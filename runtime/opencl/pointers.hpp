// Pointers in place of buffers: OpenCL 2.0's shared virtual memory, and Intel's unified shared
// memory. The rest of the runtime sees only OpenCL 1.2.
#pragma once

#include <CL/cl.h>

#include "device.hpp"

namespace clfold::runtime::opencl {

class Pointers {
 public:
  Pointers(cl_context context, cl_device_id device);

  /// Only unified shared memory knows its allocations, so any other pointer is taken on trust.
  [[nodiscard]] BufferFacts inspect(const void* pointer) const;
  cl_int set_argument(cl_kernel kernel, cl_uint index, const void* pointer) const;
  /// The last three arguments are as for the clEnqueue functions.
  cl_int zero(cl_command_queue queue, void* pointer, std::size_t bytes, cl_uint count,
              const cl_event* wait_for, cl_event* done) const;

 private:
  template <class Value>
  Value unified(const void* pointer, cl_uint name) const;
  [[nodiscard]] bool is_unified(const void* pointer) const;

  cl_context context_;
  cl_device_id device_;
  bool has_shared_virtual_memory_ = false;
  // Intel's functions, if the platform has them.
  void* get_info_ = nullptr;
  void* set_argument_ = nullptr;
  void* fill_ = nullptr;
};

}  // namespace clfold::runtime::opencl
