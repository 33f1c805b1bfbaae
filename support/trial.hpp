// Runs a reduction on device buffers and checks it, for `verify`, `bench` and the tests.
#pragma once

#include <CL/opencl.hpp>
#include <clfold/clfold.hpp>

#include "random_input.hpp"

namespace clfold::support {

/// Throws an Error unless `status` is CL_SUCCESS.
void require(cl_int status, std::string_view doing);

/// Refuses a problem whose buffers the device cannot hold, before the host makes its own copies.
void require_room(const Engine& engine, const Reduction& reduction);

/// A device copy of `bytes`; null if there are none.
cl::Buffer upload(const Engine& engine, std::span<const std::byte> bytes);

/// A poisoned destination with guard bytes on both sides.
class GuardedDestination {
 public:
  GuardedDestination(const Engine& engine, TensorDesc dst);

  [[nodiscard]] Memory memory() const;

  /// Waits for the queue, and returns the bytes from memory() on. Throws std::runtime_error if one
  /// outside the destination's elements has changed.
  [[nodiscard]] Bytes read(cl_command_queue queue) const;

 private:
  TensorDesc dst_;
  cl::Buffer buffer_;
};

/// Reduces `src` on the engine's queue, and returns the destination buffer.
Bytes run_guarded(const Engine& engine, const Reduction& reduction, std::span<const std::byte> src);

/// Reduces seeded random input twice, which shows a workspace left dirty. Returns a description of
/// a wrong result, or an empty string.
std::string verify(const Engine& engine, const Reduction& reduction, std::uint64_t seed);

}  // namespace clfold::support
