#include <algorithm>
#include <mutex>

#include "opencl/wrapper.hpp"

namespace clfold::runtime::opencl {
namespace {

class OpenClKernel final : public Kernel {
 public:
  OpenClKernel(const cl::Program& program, const DeviceFacts& facts, const char* name)
      : device_(static_cast<cl_device_id>(facts.id), true),
        compiles_at_launch_(facts.compiles_at_launch) {
    cl_int status = CL_SUCCESS;
    kernel_ = cl::Kernel(program, name, &status);
    check(status, "creating a kernel");
    max_group_size_ =
        static_cast<int>(kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_, &status));
    check(status, "reading a kernel's limits");
    // NVIDIA's driver answers 256 for every kernel, but fits each to the size that it requires.
    if (facts.nvidia_architecture > 0) max_group_size_ = facts.max_group_size;
  }

  int max_group_size() const override { return max_group_size_; }

  /// PoCL compiles again at the first launch, and only then has a binary that saves that time.
  void finish_compiling(int group_size,
                        std::span<const std::size_t> argument_sizes) const override {
    if (!compiles_at_launch_ || max_group_size_ < group_size) return;
    const std::vector<std::byte> zeros(std::ranges::max(argument_sizes));
    std::vector<std::span<const std::byte>> arguments;
    for (const std::size_t size : argument_sizes) arguments.emplace_back(zeros.data(), size);
    constexpr std::string_view doing = "readying a kernel";
    const cl::CommandQueue queue(query<CL_KERNEL_CONTEXT>(kernel_, doing), device_);
    launch(reinterpret_cast<Queue>(queue()),
           {arguments, {1, 1}, static_cast<std::size_t>(group_size)});
    check(queue.finish(), doing);
  }

  Shared<Event> launch(Queue queue, const Launch& launch) const override {
    const std::array global{launch.groups[0] * launch.group_size, launch.groups[1]};
    const std::array local{launch.group_size, std::size_t{1}};
    const std::scoped_lock lock(mutex_);
    cl_uint index = 0;
    for (const std::span<const std::byte> argument : launch.arguments)
      check(clSetKernelArg(kernel_(), index++, argument.size(), argument.data()),
            "setting a kernel's arguments");
    cl::Event done;
    check(clEnqueueNDRangeKernel(native(queue), kernel_(), 2, nullptr, global.data(), local.data(),
                                 count_of(launch.wait_for), native(launch.wait_for),
                                 launch.wants_event ? &done() : nullptr),
          "launching a kernel");
    return share<Event>(std::move(done));
  }

 private:
  cl::Device device_;
  bool compiles_at_launch_;
  cl::Kernel kernel_;
  int max_group_size_ = 0;
  mutable std::mutex mutex_;  ///< a cl_kernel holds its arguments until it is enqueued
};

}  // namespace

std::shared_ptr<const Kernel> make_kernel(const cl::Program& program, const DeviceFacts& facts,
                                          const char* name) {
  return std::make_shared<const OpenClKernel>(program, facts, name);
}

}  // namespace clfold::runtime::opencl
