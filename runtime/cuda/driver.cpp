#include "cuda/driver.hpp"

#include "cuda.hpp"

namespace clfold::runtime {
namespace cuda {
namespace {

std::string meaning_of(const Driver& loaded, CUresult status) {
  const char* text = nullptr;
  loaded.cuGetErrorString(status, &text);
  return fmt::format("{} (status {})", text != nullptr ? text : "driver error",
                     static_cast<int>(status));
}

Driver load_driver() {
  constexpr const char* name = "libcuda.so.1";
  void* handle = dlopen(name, RTLD_NOW);
  if (handle == nullptr) {
    fail(ErrorCode::no_device,
         "CUDA's driver, {}, could not be loaded; install NVIDIA's driver, version 545 or later",
         name);
  }
  Driver loaded{{handle, name}};
  if (const CUresult status = loaded.cuInit(0); status != CUDA_SUCCESS) {
    fail(ErrorCode::no_device,
         "CUDA's driver has no GPU to use: {}. Check nvidia-smi and CUDA_VISIBLE_DEVICES",
         meaning_of(loaded, status));
  }
  return loaded;
}

DeviceFacts facts_of_ordinal(int ordinal) {
  constexpr std::string_view doing = "reading a device's properties";
  CUdevice device = 0;
  check(driver().cuDeviceGet(&device, ordinal), doing);
  const auto attribute = [&](CUdevice_attribute name) {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, name, device), doing);
    return value;
  };
  std::array<char, 256> name{};
  std::size_t memory = 0;
  int version = 0;
  check(driver().cuDeviceGetName(name.data(), name.size(), device), doing);
  check(driver().cuDeviceTotalMem(&memory, device), doing);
  check(driver().cuDriverGetVersion(&version), doing);
  DeviceFacts facts{
      .cuda_ordinal = ordinal,
      .name = name.data(),
      .platform = "CUDA",
      .platform_version = "driver API",
      .driver = fmt::format("{}.{}", version / 1000, version % 1000 / 10),
      .kind = "gpu",
      .compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .max_group_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .nvidia_architecture = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                             attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
      .local_memory_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
      .memory_bytes = memory,
      // CUDA sets no limit. With this one, larger host memory is streamed, as through OpenCL.
      .max_buffer_bytes = memory / 2,
      .parameter_bytes = 32764,
      .f64 = true,
      .atomics64 = true};
  if (facts.nvidia_architecture < 70)
    facts.obstacle = "through CUDA clfold needs sm_70 or later; use the device through OpenCL";
  return facts;
}

}  // namespace

const Driver& driver() {
  static const Driver& loaded = *new Driver(load_driver());  // buffers may be freed during exit
  return loaded;
}

void check(CUresult status, std::string_view doing) {
  if (status == CUDA_SUCCESS) return;
  if (status == CUDA_ERROR_INVALID_HANDLE) {
    refuse(
        "CUDA failed while {}: a stream or event is invalid, or belongs to another GPU or context",
        doing);
  }
  fail(status == CUDA_ERROR_OUT_OF_MEMORY ? ErrorCode::out_of_memory : ErrorCode::driver,
       "CUDA failed while {}: {}", doing, meaning_of(driver(), status));
}

Context primary_context(int ordinal) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  check(driver().cuDeviceGet(&device, ordinal), "opening a device");
  check(driver().cuDevicePrimaryCtxRetain(&context, device), "opening a device");
  return {context, [device](CUcontext /*same*/) { driver().cuDevicePrimaryCtxRelease(device); }};
}

}  // namespace cuda

std::vector<DeviceFacts> list_cuda_devices() {
  int count = 0;
  cuda::check(cuda::driver().cuDeviceGetCount(&count), "listing devices");
  std::vector<DeviceFacts> all(static_cast<std::size_t>(count));
  for (int ordinal = 0; DeviceFacts & facts : all) facts = cuda::facts_of_ordinal(ordinal++);
  return all;
}

}  // namespace clfold::runtime
