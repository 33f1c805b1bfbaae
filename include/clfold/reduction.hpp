#pragma once

#include <clfold/opencl.hpp>
#include <clfold/plan.hpp>
#include <memory>
#include <span>
#include <type_traits>

namespace clfold {

/// A place in device memory. The descriptor's offset counts from here.
class Memory {
 public:
  /// `byte_offset` must be a multiple of the element size. Converts from a bare cl_mem.
  Memory(cl_mem buffer, std::size_t byte_offset = 0)  // NOLINT(google-explicit-constructor)
      : buffer_(buffer), byte_offset_(byte_offset) {}

  [[nodiscard]] cl_mem buffer() const { return buffer_; }
  [[nodiscard]] std::size_t byte_offset() const { return byte_offset_; }

 private:
  cl_mem buffer_;
  std::size_t byte_offset_;
};

struct Arguments {
  std::vector<Memory> inputs{};      ///< one: the source
  std::vector<Memory> outputs{};     ///< one: the destination
  std::vector<cl_event> wait_for{};  ///< events that must complete first
  cl_event* done = nullptr;          ///< if set, receives an event that the caller must release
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
};

}  // namespace detail

/// A planned and compiled reduction, made by Engine::create. It is immutable and cheap to copy, any
/// number of threads may use it at once, and it may outlive its engine.
class CLFOLD_API Reduction {
 public:
  /// Launches on the caller's queue, and returns without waiting.
  void enqueue(cl_command_queue queue, Memory src, Memory dst) const;
  void enqueue(cl_command_queue queue, const Arguments& arguments) const;

  /// Reduces host memory, and waits. A CPU device reads the source in place. Elements are of the
  /// descriptor's types (any two-byte type stands for f16 and bf16), or std::byte.
  template <class Src, std::size_t SrcExtent, class Dst, std::size_t DstExtent>
  void run(std::span<Src, SrcExtent> src, std::span<Dst, DstExtent> dst) const {
    run_bytes(std::as_bytes(src), detail::HostType::of<Src>(), std::as_writable_bytes(dst),
              detail::HostType::of<Dst>());
  }

  /// Reduces device memory to the destination's single element, and waits for it.
  template <class T>
  [[nodiscard]] T read(cl_command_queue queue, Memory src) const {
    T result{};
    read_bytes(queue, src, std::as_writable_bytes(std::span(&result, 1)),
               detail::HostType::of<T>());
    return result;
  }

  [[nodiscard]] const ReductionDesc& desc() const;
  [[nodiscard]] const TensorDesc& dst() const;  ///< with its type, shape and strides filled in
  [[nodiscard]] const Plan& plan() const;
  [[nodiscard]] std::string source() const;

 private:
  friend class Engine;
  explicit Reduction(std::shared_ptr<const detail::ReductionState> state);

  void run_bytes(std::span<const std::byte> src, detail::HostType src_type,
                 std::span<std::byte> dst, detail::HostType dst_type) const;
  void read_bytes(cl_command_queue queue, Memory src, std::span<std::byte> result,
                  detail::HostType type) const;

  std::shared_ptr<const detail::ReductionState> state_;
};

}  // namespace clfold
