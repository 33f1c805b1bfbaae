// The one interface to a device: code, memory and order. It makes no choice of strategy, and any
// number of threads may use it. Every failure is an Error.
#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clfold::runtime {

struct DeviceFacts {
  void* id = nullptr;                 ///< the driver's own handle, for an OpenCL device
  std::optional<int> cuda_ordinal{};  ///< for a CUDA device
  std::string name;
  std::string platform;
  std::string platform_version;
  std::string driver;
  std::string kind;  ///< "gpu", "cpu" or "accelerator"
  int compute_units = 0;
  int max_group_size = 0;
  int nvidia_architecture = 0;     ///< 90 for sm_90; 0 unless the driver is NVIDIA's own
  std::string amd_architecture{};  ///< such as "gfx90a"; empty unless the driver is AMD's own
  std::int64_t local_memory_bytes = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  int parameter_bytes = 0;
  int loop_limit = 0;      ///< as in Target
  std::string obstacle{};  ///< why no kernel can run on it, if none can
  bool cpu = false;        ///< a simulator can be a CPU and a GPU at once
  bool intel = false;
  bool mesa = false;
  bool spirv = false;
  bool f64 = false;
  bool atomics64 = false;
  bool shares_host_memory = false;
  bool exact_divide = false;        ///< can round f32 division and square roots correctly
  bool compiles_at_launch = false;  ///< a program's binary is complete only after a launch
  bool khronos_subgroups = false;   ///< with shuffles, and OpenCL C 3.0
  bool intel_subgroups = false;     ///< likewise
  std::vector<std::size_t> subgroup_sizes{};  ///< that a kernel can require
  bool f32_atomics = false;
  bool f64_atomics = false;
  std::string language = "CL1.2";  ///< what sources are built as; set it before opening the device
};

/// The available devices of every OpenCL driver.
std::vector<DeviceFacts> list_devices();
/// For a device that the caller names by the driver's own handle.
DeviceFacts facts_of(void* id);

/// Everything besides the source that decides a driver's binary, as lines of text.
std::string builder_of(const DeviceFacts& device);

/// 0 if the device cannot take such a BundleBinary; otherwise higher for a kind that loads sooner.
int suitability(const DeviceFacts& device, std::string_view format, std::string_view built_for);

// A driver's handles. A bare handle is borrowed, and a Shared one keeps its object alive.
using Buffer = struct OpaqueBuffer*;
using Queue = struct OpaqueQueue*;
using Event = struct OpaqueEvent*;
using Module = struct OpaqueModule*;

template <class Handle>
using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// What must complete before an operation starts.
using Events = std::vector<Event>;
inline Events after(const Shared<Event>& event) { return event ? Events{event.get()} : Events(); }

/// A buffer, or a caller's pointer in a Buffer's place. Through CUDA the two are the same.
struct DeviceMemory {
  Buffer buffer = nullptr;
  bool is_pointer = false;
};

/// Where a buffer's bytes are, in terms that can be compared between buffers.
struct BufferFacts {
  std::string_view obstacle{};  ///< why this device cannot use it, as in "is on another GPU"
  bool unknown =
      false;  ///< to the driver, as memory that a graph allocates is until the graph runs
  bool readable = true;  ///< by kernels
  bool writable = true;
  std::size_t size = 0;
  Buffer allocation = nullptr;  ///< the buffer or its parent; null if `start` is an address
  std::uintptr_t start = 0;     ///< within the allocation
};

/// How a buffer gets the host's bytes.
struct Wrapping {
  bool writable = false;
  bool in_place = false;  ///< it uses the bytes themselves, and not a copy
};

/// A kernel's argument, which points to the value.
std::span<const std::byte> argument(const auto& value) {
  return std::as_bytes(std::span(&value, 1));
}

inline constexpr std::size_t most_arguments = 512;

struct Launch {
  std::span<const std::span<const std::byte>> arguments;
  std::array<std::size_t, 2> groups;
  std::size_t group_size;
  std::span<const Event> wait_for{};
  bool wants_event = false;
  std::bitset<most_arguments> pointers{};  ///< which of the arguments are callers' pointers
};

class Kernel {
 public:
  virtual ~Kernel() = default;

  /// It may be below the device's limit, if the kernel needs many registers.
  [[nodiscard]] virtual int max_group_size() const = 0;

  /// Does any compiling that the driver would leave to the first launch. It may launch the kernel
  /// with arguments of zeros, with which the kernel must touch no memory.
  virtual void finish_compiling(int group_size,
                                std::span<const std::size_t> argument_sizes) const = 0;

  /// Returns null unless the launch wants an event.
  virtual Shared<Event> launch(Queue queue, const Launch& launch) const = 0;
};

class Device {
 public:
  explicit Device(DeviceFacts its_facts) : facts(std::move(its_facts)) {}
  virtual ~Device() = default;

  const DeviceFacts facts;
  [[nodiscard]] virtual void* context() const = 0;  ///< the driver's own handle

  // Code.
  virtual Shared<Module> compile(const std::string& source) = 0;
  /// `format` is as in a BundleBinary.
  virtual Shared<Module> load(std::string_view format, std::string_view binary) = 0;
  /// In the format "driver".
  virtual std::string binary_of(const Shared<Module>& module) = 0;
  /// The sub-group size that the driver chose for each of the module's kernels.
  virtual std::vector<std::size_t> subgroup_sizes(Module module) = 0;
  virtual std::shared_ptr<const Kernel> kernel(const Shared<Module>& module, const char* name) = 0;

  // Memory. A `purpose` is for messages.
  virtual Shared<Buffer> allocate(std::size_t bytes, std::string_view purpose) = 0;
  virtual Shared<Buffer> allocate_zeros(std::size_t bytes, std::string_view purpose) = 0;
  /// Host memory that the device copies from at full speed.
  virtual std::shared_ptr<std::byte> allocate_pinned(Queue queue, std::size_t bytes) = 0;
  virtual Shared<Buffer> wrap(std::span<const std::byte> host, Wrapping how,
                              std::string_view purpose) = 0;
  virtual BufferFacts inspect(DeviceMemory memory) = 0;
  /// The host's bytes must stay until the event is complete.
  virtual Shared<Event> write(Queue queue, Buffer buffer, std::size_t offset,
                              std::span<const std::byte> host) = 0;
  /// Waits for the bytes.
  virtual void read(Queue queue, Buffer buffer, std::size_t offset, std::span<std::byte> host,
                    const Events& wait_for) = 0;
  virtual void copy(Queue queue, Buffer from, Buffer to, std::size_t to_offset,
                    std::size_t bytes) = 0;
  /// Both `offset` and `bytes` are multiples of 4.
  virtual Shared<Event> zero(Queue queue, DeviceMemory memory, std::size_t offset,
                             std::size_t bytes, const Events& wait_for) = 0;

  // Order.
  virtual Shared<Queue> make_queue() = 0;  ///< an in-order one
  virtual Shared<Queue> retain(Queue queue) = 0;
  /// A number that no other queue has, at least while what `retain` returned is kept.
  virtual std::uint64_t identity(Queue queue) = 0;
  /// Tells the library's caller of the queue's last event, `done`, in the driver's own manner: by
  /// storing a reference to it in `callers`, or by recording the event that is there.
  virtual void hand_over(Queue queue, Event done, Event* callers) = 0;
  /// Whether the queue's work is going into a graph, to be run later and any number of times.
  virtual bool is_capturing(Queue queue) = 0;
  /// Keeps a thing alive for as long as that graph may run.
  virtual void give_to_graph(Queue queue, std::shared_ptr<const void> thing) = 0;
  virtual bool is_out_of_order(Queue queue) = 0;
  /// An event that completes after `wait_for`, or, if that is empty, after all that is queued.
  virtual Shared<Event> record(Queue queue, const Events& wait_for) = 0;
  virtual bool is_complete(Event event) = 0;
  virtual void wait(Event event) = 0;
  /// Starts the queue's work, so that another queue can wait for it.
  virtual void flush(Queue queue) = 0;
  virtual void finish(Queue queue) = 0;
  /// Finishes, and ignores any failure, for a caller that is already giving up.
  virtual void drain(Queue queue) noexcept = 0;
};

/// Opens a device in the caller's `context`, which it retains, or in a new context if that is null.
std::unique_ptr<Device> open_device(DeviceFacts facts, void* context = nullptr);

}  // namespace clfold::runtime
