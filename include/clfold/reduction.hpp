#pragma once

#include <clfold/opencl.hpp>
#include <clfold/plan.hpp>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>

// CUDA's own names for what cudaStream_t and cudaEvent_t point to.
struct CUstream_st;
struct CUevent_st;

namespace clfold {

/// Where a call is enqueued: an OpenCL queue or a CUDA stream, to suit the engine. It converts from
/// either. On a CUDA engine, null is the default stream.
class Stream {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Stream(std::nullptr_t = nullptr) {}
  Stream(cl_command_queue queue) : queue_(queue) {}
  Stream(CUstream_st* stream) : cuda_(stream) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] cl_command_queue queue() const { return queue_; }
  [[nodiscard]] CUstream_st* cuda() const { return cuda_; }

 private:
  cl_command_queue queue_ = nullptr;
  CUstream_st* cuda_ = nullptr;
};

/// A place in device memory. The descriptor's offset counts from here.
class Memory {
 public:
  /// `byte_offset` must be a multiple of the element size. Converts from a bare cl_mem.
  Memory(cl_mem buffer, std::size_t byte_offset = 0)  // NOLINT(google-explicit-constructor)
      : buffer_(buffer), byte_offset_(byte_offset) {}

  /// Memory that the device reaches by a pointer: CUDA's device, managed or pinned memory, OpenCL's
  /// shared virtual memory, or Intel's unified shared memory. A call that needs more than `bytes`
  /// of it is refused.
  static Memory pointer(const void* address, std::size_t bytes = SIZE_MAX) {
    Memory memory(nullptr);
    memory.address_ = address;
    memory.bytes_ = bytes;
    return memory;
  }

  [[nodiscard]] cl_mem buffer() const { return buffer_; }
  [[nodiscard]] std::size_t byte_offset() const { return byte_offset_; }
  [[nodiscard]] const void* address() const { return address_; }  ///< null unless it is a pointer
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  cl_mem buffer_;
  std::size_t byte_offset_;
  const void* address_ = nullptr;
  std::size_t bytes_ = SIZE_MAX;
};

namespace detail {
struct WorkspaceState;
}

/// Device memory for calls to work in, made by Engine::workspace. It knows what it holds, so a call
/// need not clear it. Copies are the same memory, which only one call at a time may use.
class Workspace {
 public:
  [[nodiscard]] CLFOLD_API std::size_t bytes() const;

 private:
  friend class Engine;
  friend struct detail::WorkspaceState;
  explicit Workspace(std::shared_ptr<detail::WorkspaceState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::WorkspaceState> state_;
};

/// What calls found wrong in their offsets, indices or keys. Put a Status on the device, and read
/// it back whenever it suits. A call with good lists leaves it as it is.
struct Status {
  /// Stands for any later position too.
  static constexpr std::int64_t last_position = 0xfffffffe;

  struct Fault {
    std::string_view list;  ///< "segments", "indices" or "keys"
    std::int64_t position;
  };

  /// The first bad position, in the first list that has one.
  [[nodiscard]] CLFOLD_API std::optional<Fault> fault() const;

  std::array<std::uint32_t, 4> words{};
};

struct Arguments {
  std::vector<Memory> inputs{};      ///< one for each of call_inputs()
  std::vector<Memory> outputs{};     ///< `dst`, then `more_outputs`
  std::vector<cl_event> wait_for{};  ///< events that must complete first
  cl_event* done = nullptr;          ///< if set, receives an event that the caller must release
  Params params{};                   ///< for this call, in place of the descriptor's
  std::optional<Memory> status{};    ///< holds a Status
  /// Memory of workspace_bytes() or more, in place of the library's own. Bare memory may hold
  /// anything, which can cost a launch to clear it; its byte offset must be a multiple of 8.
  std::variant<std::monostate, Memory, Workspace> workspace{};
  // In place of `wait_for` and `done`, on a CUDA engine.
  std::vector<CUevent_st*> cuda_wait_for{};
  CUevent_st* cuda_done = nullptr;  ///< the caller's own event, which is recorded after the call
};

namespace detail {

struct ReductionState;

/// What C++ says of a host element, to be held against the descriptor's type.
struct HostType {
  std::size_t size;
  enum { floating, signed_integer, unsigned_integer, opaque, raw_bytes } kind;

  template <class T>
  static constexpr HostType of() {
    using Plain = std::remove_cv_t<T>;
    static_assert(std::is_trivially_copyable_v<Plain>, "elements must be plain data");
    if (std::is_same_v<Plain, std::byte>) return {1, raw_bytes};
    if (std::is_floating_point_v<Plain>) return {sizeof(T), floating};
    if (!std::is_integral_v<Plain>) return {sizeof(T), opaque};
    return {sizeof(T), std::is_signed_v<Plain> ? signed_integer : unsigned_integer};
  }

  template <class HostMemory>
  static HostType of(const HostMemory& memory) {
    return memory.type_;
  }
};

}  // namespace detail

/// Host memory, which converts from a vector, array or span. Elements are of the descriptor's type
/// (any type of their size stands for f16, bf16 and fp8), or std::byte.
template <class Byte>
class HostMemory {
 public:
  template <std::ranges::contiguous_range Range>
  // NOLINTNEXTLINE(google-explicit-constructor,bugprone-forwarding-reference-overload)
  HostMemory(Range&& range)
      : bytes_(reinterpret_cast<Byte*>(std::ranges::data(range)), std::span(range).size_bytes()),
        type_(detail::HostType::of<std::ranges::range_value_t<Range>>()) {}

  [[nodiscard]] std::span<Byte> bytes() const { return bytes_; }

 private:
  friend struct detail::HostType;

  std::span<Byte> bytes_;
  detail::HostType type_;
};

using HostInput = HostMemory<const std::byte>;
using HostOutput = HostMemory<std::byte>;

/// A planned and compiled reduction, made by Engine::create. It is immutable and cheap to copy, any
/// number of threads may use it at once, and it may outlive its engine.
class CLFOLD_API Reduction {
 public:
  /// Launches on the caller's queue or stream, and returns without waiting.
  void enqueue(Stream stream, Memory src, Memory dst) const;
  void enqueue(Stream stream, const Arguments& arguments) const;
  // These twins, and those below, take whatever converts to a queue.
  void enqueue(cl_command_queue queue, Memory src, Memory dst) const {
    enqueue(Stream(queue), src, dst);
  }
  void enqueue(cl_command_queue queue, const Arguments& arguments) const {
    enqueue(Stream(queue), arguments);
  }

  /// Reduces host memory, and waits. A CPU device reads the source in place, and one that is
  /// too large for the device is streamed.
  template <std::ranges::contiguous_range Src, std::ranges::contiguous_range Dst>
    requires(!std::is_same_v<std::ranges::range_value_t<Src>, HostInput>)
  void run(const Src& src, Dst&& dst) const {
    run(std::vector{HostInput(src)}, std::vector{HostOutput(dst)});
  }
  /// The same for several inputs or outputs, as in run({x, weights}, {mean}). It refuses a bad
  /// offset, index or key, after which the outputs may hold anything.
  void run(const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs,
           const Params& params = {}) const;

  /// Reduces device memory to the destination's single element, and waits for it.
  template <class T>
  [[nodiscard]] T read(Stream stream, Memory src) const {
    return read<T>(stream, Arguments{.inputs = {src}});
  }
  /// The same for several inputs, as in read<float>(queue, {.inputs = {x, y}}). It takes no
  /// `outputs`.
  template <class T>
  [[nodiscard]] T read(Stream stream, const Arguments& arguments) const {
    T result{};
    read_bytes(stream, arguments, std::as_writable_bytes(std::span(&result, 1)),
               detail::HostType::of<T>());
    return result;
  }
  template <class T>
  [[nodiscard]] T read(cl_command_queue queue, Memory src) const {
    return read<T>(Stream(queue), src);
  }
  template <class T>
  [[nodiscard]] T read(cl_command_queue queue, const Arguments& arguments) const {
    return read<T>(Stream(queue), arguments);
  }

  [[nodiscard]] const ReductionDesc& desc() const;
  /// The destination, with its type, shape and strides filled in.
  [[nodiscard]] const TensorDesc& dst(std::size_t output = 0) const;
  [[nodiscard]] const Plan& plan() const;
  [[nodiscard]] std::size_t workspace_bytes() const;  ///< often 0
  [[nodiscard]] std::string source() const;

 private:
  friend class Engine;
  explicit Reduction(std::shared_ptr<const detail::ReductionState> state);

  void read_bytes(Stream stream, Arguments arguments, std::span<std::byte> result,
                  detail::HostType type) const;

  std::shared_ptr<const detail::ReductionState> state_;
};

}  // namespace clfold
