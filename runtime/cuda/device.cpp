// A Device and its Kernels, through the CUDA driver. A Buffer is a pointer, and a Queue a stream.
#include <thread>
#include <tuple>

#include "cuda.hpp"
#include "cuda/driver.hpp"

namespace clfold::runtime::cuda {
namespace {

void wait_for_all(Queue queue, std::span<const Event> events) {
  for (Event event : events)
    check(driver().cuStreamWaitEvent(stream_of(queue), event_of(event), 0), "waiting for an event");
}

Shared<Event> new_event(const Context& context, Queue queue) {
  CUevent event = nullptr;
  check(driver().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "creating an event");
  Shared<Event> owned = owning<Event>(context, event, driver().cuEventDestroy);
  check(driver().cuEventRecord(event, stream_of(queue)), "recording an event");
  return owned;
}

/// What a module's handle owns. The driver cannot give a module's binary back.
struct ModuleOwner {
  void operator()(Module /*same*/) { loaded.reset(); }

  Shared<Module> loaded;
  std::string binary;
};

class CudaKernel final : public Kernel {
 public:
  CudaKernel(Context context, Shared<Module> module, const char* name)
      : context_(std::move(context)), module_(std::move(module)) {
    const BesideCapture beside(context_);
    check(driver().cuModuleGetFunction(&function_, reinterpret_cast<CUmodule>(module_.get()), name),
          "creating a kernel");
    check(driver().cuFuncGetAttribute(&max_group_size_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                      function_),
          "reading a kernel's limits");
  }

  [[nodiscard]] int max_group_size() const override { return max_group_size_; }
  void finish_compiling(int /*group_size*/, std::span<const std::size_t> /*sizes*/) const override {
  }

  Shared<Event> launch(Queue queue, const Launch& launch) const override {
    std::array<void*, most_arguments> values;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
      values.at(i) = const_cast<std::byte*>(launch.arguments[i].data());
    const InContext in(context_);
    wait_for_all(queue, launch.wait_for);
    check(driver().cuLaunchKernel(function_, static_cast<unsigned>(launch.groups[0]),
                                  static_cast<unsigned>(launch.groups[1]), 1,
                                  static_cast<unsigned>(launch.group_size), 1, 1, 0,
                                  stream_of(queue), values.data(), nullptr),
          "launching a kernel");
    return launch.wants_event ? new_event(context_, queue) : nullptr;
  }

 private:
  Context context_;
  Shared<Module> module_;
  CUfunction function_ = nullptr;
  int max_group_size_ = 0;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(DeviceFacts its_facts)
      : Device(std::move(its_facts)),
        context_(primary_context(*facts.cuda_ordinal)),
        filling_(new_stream()) {}

  [[nodiscard]] void* context() const override { return context_.get(); }

  Shared<Module> compile(const std::string& source) override {
    const CudaCode code = compile_cuda(source, facts.nvidia_architecture, std::stoi(facts.driver));
    return load("driver", code.cubin.empty() ? code.ptx : code.cubin);
  }

  Shared<Module> load(std::string_view /*format*/, std::string_view binary) override {
    std::string copy(binary);  // a cubin must be aligned, and PTX is read as a C string
    const BesideCapture beside(context_);
    CUmodule module = nullptr;
    check(driver().cuModuleLoadData(&module, copy.c_str()), "loading a binary");
    const Shared<Module> loaded = owning<Module>(context_, module, driver().cuModuleUnload);
    return {loaded.get(), ModuleOwner{loaded, std::move(copy)}};
  }

  std::string binary_of(const Shared<Module>& module) override {
    return std::get_deleter<ModuleOwner>(module)->binary;
  }

  std::vector<std::size_t> subgroup_sizes(Module /*module*/) override { return {32}; }

  std::shared_ptr<const Kernel> kernel(const Shared<Module>& module, const char* name) override {
    return std::make_shared<const CudaKernel>(context_, module, name);
  }

  /// Freeing waits for the device, so a launch may still use a buffer that is let go.
  Shared<Buffer> allocate(std::size_t bytes, std::string_view purpose) override {
    const BesideCapture beside(context_);
    CUdeviceptr address = 0;
    // Kernels read narrow elements by whole words.
    check(driver().cuMemAlloc(&address, (bytes + 3) / 4 * 4),
          fmt::format("allocating {} bytes for {}", bytes, purpose));
    return owning<Buffer>(context_, address, driver().cuMemFree);
  }

  Shared<Buffer> allocate_zeros(std::size_t bytes, std::string_view purpose) override {
    const BesideCapture beside(context_);
    Shared<Buffer> buffer = allocate(bytes, purpose);
    zero(filling_.get(), {buffer.get()}, 0, (bytes + 3) / 4 * 4, {});
    finish(filling_.get());
    return buffer;
  }

  std::shared_ptr<std::byte> allocate_pinned(Queue /*queue*/, std::size_t bytes) override {
    const BesideCapture beside(context_);
    void* host = nullptr;
    check(driver().cuMemHostAlloc(&host, bytes, 0),
          fmt::format("allocating {} bytes for staging", bytes));
    return owning<std::byte*>(context_, host, driver().cuMemFreeHost);
  }

  Shared<Buffer> wrap(std::span<const std::byte> host, Wrapping /*how*/,
                      std::string_view purpose) override {
    const BesideCapture beside(context_);
    Shared<Buffer> buffer = allocate(host.size(), purpose);
    move_bytes(filling_.get(), address_of(buffer.get()), host.data(), host.size());
    finish(filling_.get());
    return buffer;
  }

  BufferFacts inspect(DeviceMemory memory) override {
    std::array names{CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                     CU_POINTER_ATTRIBUTE_IS_MANAGED,       CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                     CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    unsigned type = 0;
    int ordinal = 0;
    unsigned managed = 0;
    CUdeviceptr on_device = 0;
    CUdeviceptr start = 0;
    std::size_t size = 0;
    std::array<void*, names.size()> values{&type, &ordinal, &managed, &on_device, &start, &size};
    const CUdeviceptr address = address_of(memory.buffer);
    const InContext in(context_);
    check(driver().cuPointerGetAttributes(names.size(), names.data(), values.data(), address),
          "inspecting a pointer");
    BufferFacts found{.unknown = type == 0,
                      .size = size > 0 ? start + size - address : SIZE_MAX,
                      .start = address};
    if (type == CU_MEMORYTYPE_DEVICE && managed == 0 && ordinal != facts.cuda_ordinal) {
      found.obstacle = "is on another GPU than the engine's";
    } else if (on_device != address) {
      found.obstacle =
          "is not device, managed or pinned memory; pass memory from cudaMalloc or the like, or "
          "reduce host memory with run";
    }
    return found;
  }

  Shared<Event> write(Queue queue, Buffer buffer, std::size_t offset,
                      std::span<const std::byte> host) override {
    const InContext in(context_);
    move_bytes(queue, address_of(buffer) + offset, host.data(), host.size());
    return new_event(context_, queue);
  }

  void read(Queue queue, Buffer buffer, std::size_t offset, std::span<std::byte> host,
            const Events& wait_for) override {
    const InContext in(context_);
    wait_for_all(queue, wait_for);
    move_bytes(queue, address_of(host.data()), reinterpret_cast<std::byte*>(buffer) + offset,
               host.size());
    finish(queue);
  }

  void copy(Queue queue, Buffer from, Buffer to, std::size_t to_offset,
            std::size_t bytes) override {
    const InContext in(context_);
    move_bytes(queue, address_of(to) + to_offset, from, bytes);
  }

  Shared<Event> zero(Queue queue, DeviceMemory memory, std::size_t offset, std::size_t bytes,
                     const Events& wait_for) override {
    const InContext in(context_);
    wait_for_all(queue, wait_for);
    check(driver().cuMemsetD32Async(address_of(memory.buffer) + offset, 0, bytes / 4,
                                    stream_of(queue)),
          "clearing a workspace");
    return new_event(context_, queue);
  }

  Shared<Queue> make_queue() override { return new_stream(); }

  /// A stream cannot be retained, but its number never comes back.
  Shared<Queue> retain(Queue /*queue*/) override { return nullptr; }
  std::uint64_t identity(Queue queue) override {
    const InContext in(context_);
    unsigned long long number = 0;
    check(driver().cuStreamGetId(stream_of(queue), &number), "inspecting a stream");
    return number;
  }

  bool is_out_of_order(Queue /*queue*/) override { return false; }

  bool is_capturing(Queue queue) override {
    const InContext in(context_);
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    check(driver().cuStreamIsCapturing(stream_of(queue), &status), "inspecting a stream");
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  void give_to_graph(Queue queue, std::shared_ptr<const void> thing) override {
    constexpr std::string_view doing = "adding to a graph";
    using Held = std::shared_ptr<const void>;
    const InContext in(context_);
    CUstreamCaptureStatus status{};
    CUgraph graph = nullptr;
#if CUDA_VERSION >= 13000
    check(driver().cuStreamGetCaptureInfo(stream_of(queue), &status, nullptr, &graph, nullptr,
                                          nullptr, nullptr),
          doing);
#else
    check(driver().cuStreamGetCaptureInfo(stream_of(queue), &status, nullptr, &graph, nullptr,
                                          nullptr),
          doing);
#endif
    // The driver calls this on a thread of its own, which may not call the driver.
    const auto let_go = [](void* held) {
      std::thread([held] { delete static_cast<Held*>(held); }).detach();
    };
    auto held = std::make_unique<Held>(std::move(thing));
    CUuserObject object = nullptr;
    check(driver().cuUserObjectCreate(&object, held.get(), let_go, 1,
                                      CU_USER_OBJECT_NO_DESTRUCTOR_SYNC),
          doing);
    std::ignore = held.release();
    const CUresult retained = driver().cuGraphRetainUserObject(graph, object, 1, 0);
    driver().cuUserObjectRelease(object, 1);
    check(retained, doing);
  }

  Shared<Event> record(Queue queue, const Events& wait_for) override {
    const InContext in(context_);
    wait_for_all(queue, wait_for);
    return new_event(context_, queue);
  }

  void hand_over(Queue queue, Event /*done*/, Event* callers) override {
    const InContext in(context_);
    check(driver().cuEventRecord(event_of(*callers), stream_of(queue)), "recording an event");
  }

  bool is_complete(Event event) override {
    const BesideCapture beside(context_);
    return driver().cuEventQuery(event_of(event)) == CUDA_SUCCESS;
  }

  void wait(Event event) override {
    const BesideCapture beside(context_);
    check(driver().cuEventSynchronize(event_of(event)), "running a kernel");
  }

  void flush(Queue /*queue*/) override {}

  void finish(Queue queue) override {
    const BesideCapture beside(context_);
    check(driver().cuStreamSynchronize(stream_of(queue)), "running a kernel");
  }

  void drain(Queue queue) noexcept override {
    const BesideCapture beside(context_);
    driver().cuStreamSynchronize(stream_of(queue));
  }

 private:
  /// It does not wait for the default stream, nor that for it.
  [[nodiscard]] Shared<Queue> new_stream() const {
    const BesideCapture beside(context_);
    CUstream stream = nullptr;
    check(driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "creating a stream");
    return owning<Queue>(context_, stream, driver().cuStreamDestroy);
  }

  static void move_bytes(Queue queue, CUdeviceptr to, const void* from, std::size_t bytes) {
    check(driver().cuMemcpyAsync(to, address_of(from), bytes, stream_of(queue)), "copying memory");
  }

  Context context_;
  Shared<Queue> filling_;  ///< fills new buffers, whatever the other streams are doing
};

}  // namespace
}  // namespace clfold::runtime::cuda

std::unique_ptr<clfold::runtime::Device> clfold::runtime::open_cuda_device(DeviceFacts facts) {
  return std::make_unique<cuda::CudaDevice>(std::move(facts));
}
