#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200
#include "opencl/pointers.hpp"

#include <CL/cl_ext.h>

namespace clfold::runtime::opencl {

Pointers::Pointers(cl_context context, cl_device_id device) : context_(context), device_(device) {
  cl_device_svm_capabilities abilities = 0;  // an earlier version leaves them so
  clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof abilities, &abilities, nullptr);
  has_shared_virtual_memory_ = abilities != 0;
  cl_platform_id platform = nullptr;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, static_cast<void*>(&platform),
                  nullptr);
  get_info_ = clGetExtensionFunctionAddressForPlatform(platform, "clGetMemAllocInfoINTEL");
  set_argument_ =
      clGetExtensionFunctionAddressForPlatform(platform, "clSetKernelArgMemPointerINTEL");
  fill_ = clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueMemFillINTEL");
}

template <class Value>
Value Pointers::unified(const void* pointer, cl_uint name) const {
  Value value{};
  reinterpret_cast<decltype(&clGetMemAllocInfoINTEL)>(get_info_)(context_, pointer, name,
                                                                 sizeof value, &value, nullptr);
  return value;
}

bool Pointers::is_unified(const void* pointer) const {
  return get_info_ != nullptr &&
         unified<cl_uint>(pointer, CL_MEM_ALLOC_TYPE_INTEL) > CL_MEM_TYPE_UNKNOWN_INTEL;
}

BufferFacts Pointers::inspect(const void* pointer) const {
  BufferFacts found{.size = SIZE_MAX, .start = reinterpret_cast<std::uintptr_t>(pointer)};
  if (!is_unified(pointer)) {
    if (!has_shared_virtual_memory_)
      found.obstacle = "is a pointer, but this device has no shared virtual memory; pass a cl_mem";
    return found;
  }
  found.size = unified<std::uintptr_t>(pointer, CL_MEM_ALLOC_BASE_PTR_INTEL) +
               unified<std::size_t>(pointer, CL_MEM_ALLOC_SIZE_INTEL) - found.start;
  if (unified<cl_uint>(pointer, CL_MEM_ALLOC_TYPE_INTEL) == CL_MEM_TYPE_DEVICE_INTEL &&
      unified<std::uintptr_t>(pointer, CL_MEM_ALLOC_DEVICE_INTEL) !=
          reinterpret_cast<std::uintptr_t>(device_))
    found.obstacle = "is on another device than the engine's";
  return found;
}

cl_int Pointers::set_argument(cl_kernel kernel, cl_uint index, const void* pointer) const {
  if (!is_unified(pointer)) return clSetKernelArgSVMPointer(kernel, index, pointer);
  return reinterpret_cast<decltype(&clSetKernelArgMemPointerINTEL)>(set_argument_)(kernel, index,
                                                                                   pointer);
}

cl_int Pointers::zero(cl_command_queue queue, void* pointer, std::size_t bytes, cl_uint count,
                      const cl_event* wait_for, cl_event* done) const {
  constexpr cl_uint pattern = 0;
  const auto fill = is_unified(pointer) ? reinterpret_cast<decltype(&clEnqueueMemFillINTEL)>(fill_)
                                        : clEnqueueSVMMemFill;
  return fill(queue, pointer, &pattern, sizeof pattern, bytes, count, wait_for, done);
}

}  // namespace clfold::runtime::opencl
