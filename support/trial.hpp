// Runs a reduction on device buffers and checks it, for `verify`, `bench` and the tests.
#pragma once

#include <CL/opencl.hpp>
#include <clfold/clfold.hpp>

#include "random_input.hpp"
#include "scalar.hpp"

namespace clfold::support {

/// Throws an Error unless `status` is CL_SUCCESS.
void require(cl_int status, std::string_view doing);

/// Refuses a problem whose buffers the device cannot hold, before the host makes its own copies.
void require_room(const Engine& engine, const Reduction& reduction);

cl::Buffer allocate(const Engine& engine, std::size_t bytes);

/// A device copy of `bytes`; null if there are none.
cl::Buffer upload(const Engine& engine, std::span<const std::byte> bytes);

/// Fills a buffer of `bytes` with copies of its first `piece`, and waits.
void repeat_start(const Engine& engine, const cl::Buffer& buffer, std::size_t piece,
                  std::size_t bytes);

using DeviceInputs = std::vector<cl::Buffer>;
DeviceInputs upload_all(const Engine& engine, const std::vector<Bytes>& inputs);

/// A poisoned destination with guard bytes on both sides.
class GuardedDestination {
 public:
  GuardedDestination(const Engine& engine, TensorDesc dst);

  [[nodiscard]] Memory memory() const;
  /// From a buffer of its size.
  void fill(cl_command_queue queue, const cl::Buffer& values) const;

  /// Waits for the queue, and returns the bytes from memory() on. Throws std::runtime_error if one
  /// outside the destination's elements has changed, or if its padding is not zeros.
  [[nodiscard]] Bytes read(cl_command_queue queue) const;
  /// Waits for an in-order queue, and returns the element of that number in C order.
  [[nodiscard]] Real element(cl_command_queue queue, std::int64_t number) const;

 private:
  TensorDesc dst_;
  cl::Buffer buffer_;
};

/// Device copies of the inputs, and a guarded destination for each output.
class Trial {
 public:
  Trial(const Engine& engine, Reduction reduction, DeviceInputs inputs);

  void use(Memory workspace) { arguments_.workspace = workspace; }
  void enqueue() const { reduction_.enqueue(queue_, arguments_); }
  /// Waits, and returns each destination's buffer.
  [[nodiscard]] std::vector<Bytes> results() const;
  [[nodiscard]] const std::vector<GuardedDestination>& outputs() const { return outputs_; }
  [[nodiscard]] cl_command_queue queue() const { return queue_; }

 private:
  Reduction reduction_;
  cl_command_queue queue_;
  DeviceInputs inputs_;
  std::vector<GuardedDestination> outputs_;
  Arguments arguments_;
};

/// Reduces on the engine's queue, and returns each destination's buffer.
std::vector<Bytes> run_guarded(const Engine& engine, const Reduction& reduction,
                               const std::vector<Bytes>& inputs);

/// How far a user's operator may stray when it folds in another order: 1% of its largest result.
Real tolerance_between_orders(std::span<const Real> results);

/// Describes a wrong element in one of the `runs`, each as from run_guarded; or returns an empty
/// string. The host has no reference for a user's operator, so that is held against a kernel that
/// folds in another order, to within that tolerance unless all is in integers.
std::string judge(const Engine& engine, const Reduction& reduction,
                  const std::vector<Bytes>& inputs, const std::vector<std::vector<Bytes>>& runs);

/// Refuses a bad offset, index or key, which the host reference could not take.
void check_lists(const Reduction& reduction, const std::vector<Bytes>& inputs);

/// Reduces twice, which shows a workspace left dirty, and once in a poisoned one of its own.
/// Returns a description of a wrong result, or an empty string.
std::string verify(const Engine& engine, const Reduction& reduction,
                   const std::vector<Bytes>& inputs);
/// On seeded random input.
std::string verify(const Engine& engine, const Reduction& reduction, std::uint64_t seed);

}  // namespace clfold::support
