#include "program.hpp"

#include <charconv>

#include "refuse.hpp"

namespace clfold {
namespace {

std::string build_options(const DeviceFacts& device) {
  // Without -w, some drivers print a count of warnings on standard error.
  std::string options = "-cl-std=" + device.language + " -w";
  if (device.exact_divide) options += " -cl-fp32-correctly-rounded-divide-sqrt";
  return options;
}

cl::Program build(cl::Program program, const DeviceFacts& device) {
  const cl_int status = program.build({device.device}, build_options(device).c_str());
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    fail(ErrorCode::build_failed, "{} did not compile a kernel:\n{}", device.name,
         program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.device));
  }
  check(status, "building a program");
  return program;
}

template <class Function>
Function extension(const DeviceFacts& device, const char* name) {
  const cl::Platform platform(query<CL_DEVICE_PLATFORM>(device.device, "finding a platform"));
  void* address = clGetExtensionFunctionAddressForPlatform(platform(), name);
  if (address == nullptr) unsupported("{} has no {}", device.platform, name);
  return reinterpret_cast<Function>(address);
}

}  // namespace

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

std::string binary_of(const cl::Program& program, const DeviceFacts& device) {
  constexpr std::string_view doing = "fetching a binary";
  // There is a place for each device of the context.
  const std::vector<cl::Device> devices = query<CL_PROGRAM_DEVICES>(program, doing);
  const cl::Program::Binaries binaries = query<CL_PROGRAM_BINARIES>(program, doing);
  for (std::size_t i = 0; i < std::min(devices.size(), binaries.size()); ++i) {
    if (devices[i]() == device.device() && !binaries[i].empty())
      return {binaries[i].begin(), binaries[i].end()};
  }
  throw Error(ErrorCode::driver, "the driver gives no binaries");
}

std::vector<std::size_t> subgroup_sizes_of(cl::Program program, const DeviceFacts& device) {
  constexpr std::string_view doing = "reading a kernel's sub-group size";
  const auto get_info =
      extension<decltype(&clGetKernelSubGroupInfoKHR)>(device, "clGetKernelSubGroupInfoKHR");
  std::vector<cl::Kernel> kernels;
  check(program.createKernels(&kernels), doing);
  std::vector<std::size_t> sizes;
  for (const cl::Kernel& kernel : kernels) {
    std::array group = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device.device);
    if (group[0] == 0)
      group = {kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.device), 1, 1};
    check(get_info(kernel(), device.device(), CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR,
                   sizeof group, group.data(), sizeof(std::size_t), &sizes.emplace_back(), nullptr),
          doing);
  }
  return sizes;
}

cl::Program program_from_source(const cl::Context& context, const DeviceFacts& device,
                                const std::string& source) {
  cl_int status = CL_SUCCESS;
  cl::Program program(context, source, false, &status);
  check(status, "creating a program");
  return build(std::move(program), device);
}

cl::Program program_from_binary(const cl::Context& context, const DeviceFacts& device,
                                std::string_view binary) {
  const std::string terminated(binary);  // PTX is read as a C string
  const auto* bytes = reinterpret_cast<const unsigned char*>(terminated.c_str());
  const std::size_t size = binary.size();
  cl_int status = CL_SUCCESS;
  cl::Program program(
      clCreateProgramWithBinary(context(), 1, &device.device(), &size, &bytes, nullptr, &status));
  check(status, "loading a binary");
  return build(std::move(program), device);
}

cl::Program program_from_spirv(const cl::Context& context, const DeviceFacts& device,
                               std::string_view binary) {
  constexpr std::string_view doing = "loading SPIR-V";
  const auto create =
      extension<decltype(&clCreateProgramWithILKHR)>(device, "clCreateProgramWithILKHR");
  const std::string aligned(binary);
  cl_int status = CL_SUCCESS;
  cl::Program program(create(context(), aligned.data(), aligned.size(), &status));
  check(status, doing);
  return build(std::move(program), device);
}

}  // namespace clfold
