#include "kernel.hpp"

#include <algorithm>
#include <clfold/error.hpp>

namespace clfold {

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

void Kernel::finish_compiling(const DeviceFacts& device, int group_size,
                              std::span<const std::size_t> argument_sizes) const {
  if (!device.compiles_at_launch || max_group_size_ < group_size) return;
  const std::vector<std::byte> zeros(std::ranges::max(argument_sizes));
  std::vector<std::span<const std::byte>> arguments;
  for (const std::size_t size : argument_sizes) arguments.emplace_back(zeros.data(), size);
  constexpr std::string_view doing = "readying a kernel";
  const cl::CommandQueue queue(query<CL_KERNEL_CONTEXT>(kernel_, doing), device.device);
  enqueue(queue(), {arguments, {1, 1}, static_cast<std::size_t>(group_size), {}}, nullptr);
  check(queue.finish(), doing);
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
