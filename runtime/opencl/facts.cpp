#include <fmt/format.h>

#include <charconv>

#include "opencl/wrapper.hpp"

namespace clfold::runtime {
namespace {

using namespace opencl;

/// From cl_ext_float_atomics, which older headers lack.
constexpr cl_device_info f32_atomic_capabilities = 0x4231;
constexpr cl_device_info f64_atomic_capabilities = 0x4232;

bool adds_to_global_memory(const cl::Device& device, cl_device_info capabilities) {
  constexpr cl_bitfield global_add = 2;
  cl_bitfield bits = 0;
  return device.getInfo(capabilities, &bits) == CL_SUCCESS && (bits & global_add) != 0;
}

std::string kind_of(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "accelerator";
}

}  // namespace

DeviceFacts facts_of(void* id) {
  const cl::Device device(static_cast<cl_device_id>(id), true);
  constexpr std::string_view doing = "reading a device's properties";
  const std::string extensions = query<CL_DEVICE_EXTENSIONS>(device, doing);
  const auto has = [&](std::string_view name) {
    return extensions.find(name) != std::string::npos;
  };
  const cl::Platform platform(query<CL_DEVICE_PLATFORM>(device, doing));
  DeviceFacts facts{
      .id = device(),
      .name = query<CL_DEVICE_NAME>(device, doing),
      .platform = query<CL_PLATFORM_NAME>(platform, doing),
      .platform_version = query<CL_PLATFORM_VERSION>(platform, doing),
      .driver = query<CL_DRIVER_VERSION>(device, doing),
      .kind = kind_of(query<CL_DEVICE_TYPE>(device, doing)),
      .compute_units = static_cast<int>(query<CL_DEVICE_MAX_COMPUTE_UNITS>(device, doing)),
      .max_group_size =
          static_cast<int>(std::min(query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device, doing),
                                    query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device, doing).front())),
      .local_memory_bytes =
          static_cast<std::int64_t>(query<CL_DEVICE_LOCAL_MEM_SIZE>(device, doing)),
      .memory_bytes = query<CL_DEVICE_GLOBAL_MEM_SIZE>(device, doing),
      .max_buffer_bytes = query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device, doing),
      .parameter_bytes = static_cast<int>(
          std::min<std::size_t>(query<CL_DEVICE_MAX_PARAMETER_SIZE>(device, doing), INT32_MAX)),
      .cpu = (query<CL_DEVICE_TYPE>(device, doing) & CL_DEVICE_TYPE_CPU) != 0,
      .intel = query<CL_DEVICE_VENDOR_ID>(device, doing) == 0x8086,
      .spirv = has("cl_khr_il_program"),
      .f64 = has("cl_khr_fp64"),
      .atomics64 = has("cl_khr_int64_base_atomics"),
      .shares_host_memory = query<CL_DEVICE_HOST_UNIFIED_MEMORY>(device, doing) != CL_FALSE,
      .exact_divide = (query<CL_DEVICE_SINGLE_FP_CONFIG>(device, doing) &
                       CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
  };
  if (const std::string language = query<CL_DEVICE_OPENCL_C_VERSION>(device, doing);
      language < "OpenCL C 1.2") {
    facts.obstacle = fmt::format("its driver has only {}, and clfold needs OpenCL C 1.2",
                                 language.substr(0, std::size("OpenCL C 1.1") - 1));
  }
  facts.mesa = facts.platform == "rusticl";
  if (facts.name.starts_with("llvmpipe")) facts.loop_limit = 65535;
  facts.compiles_at_launch = facts.platform == "Portable Computing Language";
  if (has("cl_nv_compiler_options") && has("cl_nv_device_attribute_query")) {
    facts.nvidia_architecture =
        static_cast<int>(10 * query<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>(device, doing) +
                         query<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>(device, doing));
  }
  if (facts.name.starts_with("gfx"))
    facts.amd_architecture = facts.name.substr(0, facts.name.find(':'));
  const bool third_version = query<CL_DEVICE_VERSION>(device, doing) >= "OpenCL 3";
  facts.khronos_subgroups = third_version && has("cl_khr_subgroup_shuffle");
  facts.intel_subgroups = third_version && has("cl_intel_subgroups");
  if (has("cl_intel_required_subgroup_size"))
    check(device.getInfo(CL_DEVICE_SUB_GROUP_SIZES_INTEL, &facts.subgroup_sizes), doing);
  if (has("cl_ext_float_atomics")) {
    facts.f32_atomics = adds_to_global_memory(device, f32_atomic_capabilities);
    facts.f64_atomics = facts.f64 && adds_to_global_memory(device, f64_atomic_capabilities);
  }
  return facts;
}

std::vector<DeviceFacts> list_devices() {
  std::vector<cl::Platform> platforms;
  const cl_int status = cl::Platform::get(&platforms);
  if (status != CL_PLATFORM_NOT_FOUND_KHR) check(status, "listing platforms");
  std::vector<DeviceFacts> found;
  for (const cl::Platform& platform : platforms) {
    // A driver whose hardware is absent fails here, and must not hide the other drivers' devices.
    std::vector<cl::Device> devices;
    if (platform.getDevices(CL_DEVICE_TYPE_ALL, &devices) != CL_SUCCESS) continue;
    for (const cl::Device& device : devices) {
      if (device.getInfo<CL_DEVICE_AVAILABLE>() != CL_FALSE) found.push_back(facts_of(device()));
    }
  }
  return found;
}

std::string builder_of(const DeviceFacts& device) {
  return fmt::format("platform: {} ({})\ndevice: {}\ndriver: {}\noptions: {}", device.platform,
                     device.platform_version, device.name, device.driver, build_options(device));
}

int suitability(const DeviceFacts& device, std::string_view format, std::string_view built_for) {
  int sm = 0;
  if (built_for.starts_with("sm_")) {
    std::from_chars(built_for.data() + 3, built_for.data() + built_for.size(), sm);
  }
  const bool old_enough = sm > 0 && sm <= device.nvidia_architecture;
  // NVIDIA's driver gives PTX as its own binary, so a cubin comes before that.
  if (format == "cubin") return old_enough && sm / 10 == device.nvidia_architecture / 10 ? 3 : 0;
  if (format == "driver") return built_for == builder_of(device) ? 2 : 0;
  if (format == "hsaco") return !built_for.empty() && built_for == device.amd_architecture ? 1 : 0;
  return (format == "ptx" && old_enough) || (format == "spirv" && device.spirv) ? 1 : 0;
}

}  // namespace clfold::runtime
