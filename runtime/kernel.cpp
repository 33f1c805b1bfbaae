#include "kernel.hpp"

#include <fmt/format.h>

#include <clfold/error.hpp>

namespace clfold {

namespace {

cl::Program build(cl::Program program, const DeviceFacts& device) {
  const cl_int status = program.build({device.device}, build_options(device).c_str());
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw Error(ErrorCode::build_failed,
                fmt::format("{} did not compile a kernel:\n{}", device.name,
                            program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.device)));
  }
  check(status, "building a program");
  return program;
}

}  // namespace

std::string build_options(const DeviceFacts& device) {
  // Without -w, some drivers print a count of warnings on standard error.
  std::string options = "-cl-std=CL1.2 -w";
  if (device.exact_divide) options += " -cl-fp32-correctly-rounded-divide-sqrt";
  return options;
}

cl::Program program_from_source(const cl::Context& context, const DeviceFacts& device,
                                const std::string& source) {
  cl_int status = CL_SUCCESS;
  cl::Program program(context, source, false, &status);
  check(status, "creating a program");
  return build(std::move(program), device);
}

cl::Program program_from_binary(const cl::Context& context, const DeviceFacts& device,
                                const std::string& binary) {
  cl_int status = CL_SUCCESS;
  const cl::Program::Binaries binaries(1, {binary.begin(), binary.end()});
  cl::Program program(context, {device.device}, binaries, nullptr, &status);
  check(status, "loading a binary");
  return build(std::move(program), device);
}

Kernel::Kernel(const cl::Program& program, const DeviceFacts& device, const char* name) {
  cl_int status = CL_SUCCESS;
  kernel_ = cl::Kernel(program, name, &status);
  check(status, "creating a kernel");
  max_group_size_ =
      static_cast<int>(kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.device, &status));
  check(status, "reading a kernel's limits");
  // NVIDIA's driver answers 256 for every kernel, but fits each to the size that it requires.
  if (device.nvidia_architecture > 0) max_group_size_ = device.max_group_size;
}

std::string Kernel::binary(const DeviceFacts& device) const {
  constexpr std::string_view doing = "fetching a binary";
  const cl::Program program = query<CL_KERNEL_PROGRAM>(kernel_, doing);
  // There is a place for each device of the context.
  const std::vector<cl::Device> devices = query<CL_PROGRAM_DEVICES>(program, doing);
  const cl::Program::Binaries binaries = query<CL_PROGRAM_BINARIES>(program, doing);
  for (std::size_t i = 0; i < std::min(devices.size(), binaries.size()); ++i) {
    if (devices[i]() == device.device() && !binaries[i].empty())
      return {binaries[i].begin(), binaries[i].end()};
  }
  throw Error(ErrorCode::driver, "the driver gives no binaries");
}

void Kernel::enqueue(cl_command_queue queue, const Launch& launch, cl_event* done) const {
  const std::array global{launch.groups[0] * launch.group_size, launch.groups[1]};
  const std::array local{launch.group_size, std::size_t{1}};
  const std::scoped_lock lock(mutex_);
  cl_uint index = 0;
  for (const std::span<const std::byte> argument : launch.arguments) {
    check(clSetKernelArg(kernel_(), index++, argument.size(), argument.data()),
          "setting a kernel's arguments");
  }
  check(clEnqueueNDRangeKernel(queue, kernel_(), 2, nullptr, global.data(), local.data(),
                               static_cast<cl_uint>(launch.wait_for.size()),
                               launch.wait_for.empty() ? nullptr : launch.wait_for.data(), done),
        "launching a kernel");
}

}  // namespace clfold
