// A Device and its Kernels, through OpenCL 1.2.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "opencl/pointers.hpp"
#include "opencl/wrapper.hpp"
#include "refuse.hpp"

namespace clfold::runtime {
namespace {

using namespace opencl;

// Calls the C API, because the wrapper would retain and release the buffer on every launch.
template <class T>
T property(cl_mem buffer, cl_mem_info name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  check(clGetMemObjectInfo(buffer, name, sizeof(T), &value, nullptr), "inspecting a buffer");
  return value;
}

class OpenClKernel final : public Kernel {
 public:
  OpenClKernel(Module module, const DeviceFacts& facts, const Pointers& pointers, const char* name)
      : pointers_(pointers),
        device_(static_cast<cl_device_id>(facts.id), true),
        compiles_at_launch_(facts.compiles_at_launch),
        program_(native(module)),
        kernel_(create<cl::Kernel>("creating a kernel", program_, name)) {
    std::size_t limit = 0;
    check(kernel_.getWorkGroupInfo(device_, CL_KERNEL_WORK_GROUP_SIZE, &limit),
          "reading a kernel's limits");
    // NVIDIA's driver answers 256 for every kernel, but fits each to the size that it requires.
    max_group_size_ =
        facts.nvidia_architecture > 0 ? facts.max_group_size : static_cast<int>(limit);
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
    cl_kernel kernel = launch.pointers.none() ? kernel_() : kernel_with(launch.pointers);
    for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
      const std::span<const std::byte> bytes = launch.arguments[i];
      check(launch.pointers[i]
                ? pointers_.set_argument(kernel, i, *reinterpret_cast<void* const*>(bytes.data()))
                : clSetKernelArg(kernel, i, bytes.size(), bytes.data()),
            "setting a kernel's arguments");
    }
    return enqueue("launching a kernel", launch.wait_for, launch.wants_event,
                   clEnqueueNDRangeKernel, queue, kernel, 2U, nullptr, global.data(), local.data());
  }

 private:
  /// NVIDIA's driver takes no buffer for an argument that was once a pointer. So each choice of
  /// pointers has a kernel of its own.
  cl_kernel kernel_with(const std::bitset<most_arguments>& pointers) const {
    constexpr std::string_view doing = "creating a kernel";
    cl::Kernel& kernel = with_pointers_[pointers];
    if (kernel() == nullptr)
      kernel = create<cl::Kernel>(doing, program_,
                                  query<CL_KERNEL_FUNCTION_NAME>(kernel_, doing).c_str());
    return kernel();
  }

  mutable std::unordered_map<std::bitset<most_arguments>, cl::Kernel> with_pointers_;
  Pointers pointers_;
  cl::Device device_;
  bool compiles_at_launch_;
  cl::Program program_;  ///< Intel's runtime forgets a released program, even if it has kernels
  cl::Kernel kernel_;
  int max_group_size_ = 0;
  mutable std::mutex mutex_;  ///< a cl_kernel holds its arguments until it is enqueued
};

class OpenClDevice final : public Device {
 public:
  OpenClDevice(DeviceFacts its_facts, void* context)
      : Device(std::move(its_facts)),
        device_(static_cast<cl_device_id>(facts.id), true),
        context_(context != nullptr ? cl::Context(static_cast<cl_context>(context), true)
                                    : create<cl::Context>("creating a context", device_, nullptr,
                                                          nullptr, nullptr)) {}

  [[nodiscard]] void* context() const override { return context_(); }

  Shared<Module> compile(const std::string& source) override {
    return build(create<cl::Program>("creating a program", context_, source, false));
  }

  Shared<Module> load(std::string_view format, std::string_view binary) override {
    const std::string copy(binary);  // SPIR-V must be aligned, and PTX is read as a C string
    const auto* bytes = reinterpret_cast<const unsigned char*>(copy.c_str());
    const std::size_t size = copy.size();
    cl_int status = CL_SUCCESS;
    const bool spirv = format == "spirv";
    cl::Program program(spirv ? extension<decltype(&clCreateProgramWithILKHR)>(
                                    "clCreateProgramWithILKHR")(context_(), bytes, size, &status)
                              : clCreateProgramWithBinary(context_(), 1, &device_(), &size, &bytes,
                                                          nullptr, &status));
    check(status, spirv ? "loading SPIR-V" : "loading a binary");
    return build(std::move(program));
  }

  std::string binary_of(const Shared<Module>& module) override {
    constexpr std::string_view doing = "fetching a binary";
    const cl::Program program = native(module.get());
    // There is a place for each device of the context.
    const std::vector<cl::Device> devices = query<CL_PROGRAM_DEVICES>(program, doing);
    const cl::Program::Binaries binaries = query<CL_PROGRAM_BINARIES>(program, doing);
    for (std::size_t i = 0; i < std::min(devices.size(), binaries.size()); ++i) {
      if (devices[i]() == device_() && !binaries[i].empty())
        return {binaries[i].begin(), binaries[i].end()};
    }
    fail(ErrorCode::driver, "the driver gives no binaries");
  }

  std::vector<std::size_t> subgroup_sizes(Module module) override {
    constexpr std::string_view doing = "reading a kernel's sub-group size";
    const auto get_info =
        extension<decltype(&clGetKernelSubGroupInfoKHR)>("clGetKernelSubGroupInfoKHR");
    std::vector<cl::Kernel> kernels;
    check(native(module).createKernels(&kernels), doing);
    std::vector<std::size_t> sizes;
    for (const cl::Kernel& kernel : kernels) {
      std::array group = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device_);
      if (group[0] == 0)
        group = {kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_), 1, 1};
      check(
          get_info(kernel(), device_(), CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR, sizeof group,
                   group.data(), sizeof(std::size_t), &sizes.emplace_back(), nullptr),
          doing);
    }
    return sizes;
  }

  std::shared_ptr<const Kernel> kernel(const Shared<Module>& module, const char* name) override {
    return std::make_shared<const OpenClKernel>(module.get(), facts, pointers_, name);
  }

  Shared<Buffer> allocate(std::size_t bytes, std::string_view purpose) override {
    return make_buffer(CL_MEM_READ_WRITE, bytes, nullptr, purpose);
  }

  Shared<Buffer> allocate_zeros(std::size_t bytes, std::string_view purpose) override {
    const std::unique_ptr<void, void (*)(void*)> zeros(std::calloc(bytes, 1), std::free);
    if (!zeros)
      check(CL_OUT_OF_HOST_MEMORY, fmt::format("allocating {} bytes for {}", bytes, purpose));
    return make_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, zeros.get(), purpose);
  }

  std::shared_ptr<std::byte> allocate_pinned(Queue queue, std::size_t bytes) override {
    Shared<Buffer> buffer = make_buffer(CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, "staging");
    cl_int status = CL_SUCCESS;
    void* host = clEnqueueMapBuffer(native(queue), native(buffer.get()), CL_TRUE, CL_MAP_WRITE, 0,
                                    bytes, 0, nullptr, nullptr, &status);
    check(status, "mapping memory for staging");
    return {static_cast<std::byte*>(host), [buffer, kept = retain(queue)](std::byte* mapped) {
              clEnqueueUnmapMemObject(native(kept.get()), native(buffer.get()), mapped, 0, nullptr,
                                      nullptr);
              clFinish(native(kept.get()));
            }};
  }

  Shared<Buffer> wrap(std::span<const std::byte> host, Wrapping how,
                      std::string_view purpose) override {
    // Intel's driver maps the pages for writing unless neither side can write them.
    const cl_mem_flags access =
        how.writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
    return make_buffer(access | (how.in_place ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR),
                       host.size(), host.data(), purpose);
  }

  BufferFacts inspect(DeviceMemory memory) override {
    if (memory.is_pointer) return pointers_.inspect(memory.buffer);
    cl_mem allocation = native(memory.buffer);
    auto flags = property<cl_mem_flags>(allocation, CL_MEM_FLAGS);
    BufferFacts found{.readable = (flags & CL_MEM_WRITE_ONLY) == 0,
                      .writable = (flags & CL_MEM_READ_ONLY) == 0,
                      .size = property<std::size_t>(allocation, CL_MEM_SIZE)};
    if (property<cl_context>(allocation, CL_MEM_CONTEXT) != context_())
      found.obstacle = "belongs to another context than the engine's";
    if (auto* parent = property<cl_mem>(allocation, CL_MEM_ASSOCIATED_MEMOBJECT)) {
      found.start = property<std::size_t>(allocation, CL_MEM_OFFSET);
      allocation = parent;
      flags = property<cl_mem_flags>(parent, CL_MEM_FLAGS);
    }
    if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
      found.start += property<std::uintptr_t>(allocation, CL_MEM_HOST_PTR);
    } else {
      found.allocation = reinterpret_cast<Buffer>(allocation);
    }
    return found;
  }

  Shared<Event> write(Queue queue, Buffer buffer, std::size_t offset,
                      std::span<const std::byte> host) override {
    return enqueue("copying to the device", {}, true, clEnqueueWriteBuffer, queue, native(buffer),
                   CL_FALSE, offset, host.size(), host.data());
  }

  void read(Queue queue, Buffer buffer, std::size_t offset, std::span<std::byte> host,
            const Events& wait_for) override {
    enqueue("reading the result", wait_for, false, clEnqueueReadBuffer, queue, native(buffer),
            CL_TRUE, offset, host.size(), host.data());
  }

  void copy(Queue queue, Buffer from, Buffer to, std::size_t to_offset,
            std::size_t bytes) override {
    enqueue("copying a buffer", {}, false, clEnqueueCopyBuffer, queue, native(from), native(to), 0,
            to_offset, bytes);
  }

  Shared<Event> zero(Queue queue, DeviceMemory memory, std::size_t offset, std::size_t bytes,
                     const Events& wait_for) override {
    if (memory.is_pointer) {
      return enqueue("clearing a workspace", wait_for, true,
                     std::bind_front(&Pointers::zero, &pointers_), queue,
                     reinterpret_cast<std::byte*>(memory.buffer) + offset, bytes);
    }
    constexpr std::size_t most = 1 << 30;  // NVIDIA's driver faults on a fill of over 2 GiB
    constexpr cl_uint pattern = 0;
    Shared<Event> last;
    for (std::size_t at = 0; at < bytes; at += most) {
      last = enqueue("clearing a workspace", last ? after(last) : wait_for, true,
                     clEnqueueFillBuffer, queue, native(memory.buffer), &pattern, sizeof pattern,
                     offset + at, std::min(bytes - at, most));
    }
    return last;
  }

  Shared<Queue> make_queue() override {
    return share<Queue>(
        create<cl::CommandQueue>("creating a queue", context_, device_, cl::QueueProperties::None));
  }

  Shared<Queue> retain(Queue queue) override {
    return share<Queue>(cl::CommandQueue(native(queue), true));
  }
  std::uint64_t identity(Queue queue) override { return reinterpret_cast<std::uintptr_t>(queue); }

  void hand_over(Queue /*queue*/, Event done, Event* callers) override {
    check(clRetainEvent(native(done)), "keeping an event");
    *callers = done;
  }

  bool is_capturing(Queue /*queue*/) override { return false; }
  void give_to_graph(Queue /*queue*/, std::shared_ptr<const void> /*thing*/) override {}

  bool is_out_of_order(Queue queue) override {
    cl_command_queue_properties properties = 0;
    check(clGetCommandQueueInfo(native(queue), CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                nullptr),
          "inspecting a queue");
    return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  }

  Shared<Event> record(Queue queue, const Events& wait_for) override {
    return enqueue("enqueuing a marker", wait_for, true, clEnqueueMarkerWithWaitList, queue);
  }

  bool is_complete(Event event) override {
    cl_int status = CL_QUEUED;  // stays so if the driver gives no answer
    cl::Event(native(event), true).getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
    return status == CL_COMPLETE;
  }

  void wait(Event event) override {
    check(cl::Event(native(event), true).wait(), "running a kernel");
  }
  void flush(Queue queue) override { check(clFlush(native(queue)), "starting a queue"); }
  void finish(Queue queue) override { check(clFinish(native(queue)), "running a kernel"); }
  void drain(Queue queue) noexcept override { clFinish(native(queue)); }

 private:
  [[nodiscard]] Shared<Module> build(cl::Program program) const {
    const cl_int status = program.build({device_}, build_options(facts).c_str());
    if (status == CL_BUILD_PROGRAM_FAILURE)
      fail(ErrorCode::build_failed, "{} did not compile a kernel:\n{}", facts.name,
           program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
    check(status, "building a program");
    return share<Module>(std::move(program));
  }

  template <class Function>
  Function extension(const char* name) const {
    const cl::Platform platform(query<CL_DEVICE_PLATFORM>(device_, "finding a platform"));
    void* address = clGetExtensionFunctionAddressForPlatform(platform(), name);
    if (address == nullptr) unsupported("{} has no {}", facts.platform, name);
    return reinterpret_cast<Function>(address);
  }

  Shared<Buffer> make_buffer(cl_mem_flags flags, std::size_t bytes, const void* host,
                             std::string_view purpose) const {
    const std::string doing = fmt::format("allocating {} bytes for {}", bytes, purpose);
    return share<Buffer>(
        create<cl::Buffer>(doing, context_, flags, bytes, const_cast<void*>(host)));
  }

  cl::Device device_;
  cl::Context context_;
  Pointers pointers_{context_(), device_()};
};

}  // namespace

std::unique_ptr<Device> open_device(DeviceFacts facts, void* context) {
  return std::make_unique<OpenClDevice>(std::move(facts), context);
}

}  // namespace clfold::runtime
