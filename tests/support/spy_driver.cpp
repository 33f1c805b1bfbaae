#include "spy_driver.hpp"

#include <dlfcn.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

clfold::test::SpyDriver* spy = nullptr;

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// PoCL takes over twice as long if it optimises a GPU's kernel, which no user runs on it. So only
/// the full tests optimise those there. Every kernel for a CPU has the hint that this looks for.
bool skips_optimising(cl_program program) {
  const cl::Program whole(program, true);
  const cl::Platform platform(whole.getInfo<CL_PROGRAM_DEVICES>()[0].getInfo<CL_DEVICE_PLATFORM>());
  const std::string source = whole.getInfo<CL_PROGRAM_SOURCE>();
  return std::getenv("CLFOLD_TEST_FULL") == nullptr &&
         platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language" &&
         source.find("barrier(") != std::string::npos &&
         source.find("vec_type_hint") == std::string::npos;
}

}  // namespace

clfold::test::SpyDriver::SpyDriver() { spy = this; }
clfold::test::SpyDriver::~SpyDriver() { spy = nullptr; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  constexpr cl_int platform_not_found = -1001;
  if (spy != nullptr && spy->no_platforms) return platform_not_found;
  return real(clGetPlatformIDs, __func__)(room, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value,
                       size_t* size) {
  const cl_int status = real(clGetDeviceInfo, __func__)(device, name, room, value, size);
  if (spy == nullptr || value == nullptr || status != CL_SUCCESS) return status;
  // The kernel's limit is believed only of a device that is not NVIDIA's, which extensions tell.
  if (name == CL_DEVICE_EXTENSIONS && (spy->no_64_bit_features || spy->kernel_group_limit > 0)) {
    std::memset(value, ' ', room - 1);
  }
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && spy->device_group_limit > 0) {
    *static_cast<size_t*>(value) = spy->device_group_limit;
  }
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && spy->largest_buffer > 0) {
    *static_cast<cl_ulong*>(value) = spy->largest_buffer;
  }
  return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t room, void* value,
                                size_t* size) {
  const cl_int status =
      real(clGetKernelWorkGroupInfo, __func__)(kernel, device, name, room, value, size);
  if (spy != nullptr && spy->kernel_group_limit > 0 && name == CL_KERNEL_WORK_GROUP_SIZE) {
    *static_cast<size_t*>(value) = spy->kernel_group_limit;
  }
  return status;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
  const std::string all =
      options + std::string(skips_optimising(program) ? " -cl-opt-disable" : "");
  return real(clBuildProgram, __func__)(program, count, devices, all.c_str(), notify, data);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                      cl_int* status) {
  if (spy != nullptr) {
    spy->allocations.push_back({flags, bytes, host});
    if (std::ssize(spy->allocations) - 1 == spy->failing_allocation) {
      *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
      return nullptr;
    }
  }
  return real(clCreateBuffer, __func__)(context, flags, bytes, host, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint events, const cl_event* wait_for, cl_event* done) {
  if (spy != nullptr && spy->launches++ == spy->failing_launch)
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return real(clEnqueueNDRangeKernel, __func__)(queue, kernel, dimensions, offset, global, local,
                                                events, wait_for, done);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t size,
                           size_t offset, size_t bytes, cl_uint events, const cl_event* wait_for,
                           cl_event* done) {
  if (spy != nullptr) ++spy->fills;
  return real(clEnqueueFillBuffer, __func__)(queue, buffer, pattern, size, offset, bytes, events,
                                             wait_for, done);
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
