// Runs a reduction on device buffers and checks it, for `verify`, `bench` and the tests.
#pragma once

#include <clfold/clfold.hpp>

#include "host/random_input.hpp"
#include "host/reference.hpp"

namespace clfold::checking {

/// Refuses a problem whose buffers the device cannot hold, before the host makes its own copies.
CLFOLD_API void require_room(const Engine& engine, const ReductionDesc& desc);

struct DeviceBuffer {
  std::shared_ptr<void> owner{};
  Memory memory{nullptr};
  std::size_t bytes = 0;

  [[nodiscard]] Memory from(std::size_t byte_offset) const {
    if (memory.address() == nullptr) return {memory.buffer(), byte_offset};
    return Memory::pointer(static_cast<const std::byte*>(memory.address()) + byte_offset);
  }
};

/// A device copy of `bytes`; null if there are none.
CLFOLD_API DeviceBuffer upload(const Engine& engine, std::span<const std::byte> bytes);

/// A buffer of `bytes` that holds copies of `piece`.
CLFOLD_API DeviceBuffer repeated(const Engine& engine, const DeviceBuffer& piece,
                                 std::size_t bytes);

using DeviceInputs = std::vector<DeviceBuffer>;
CLFOLD_API DeviceInputs upload_all(const Engine& engine, const std::vector<Bytes>& inputs);

/// A poisoned destination with guard bytes on both sides.
class CLFOLD_API GuardedDestination {
 public:
  GuardedDestination(const Engine& engine, TensorDesc dst);

  [[nodiscard]] Memory memory() const;
  /// Copies the destination's values from a buffer of its size.
  void fill(const DeviceBuffer& values) const;

  /// Waits for the queue, and returns the bytes from memory() on. Throws std::runtime_error if a
  /// byte outside the destination's elements has changed, or if its padding is not zeros.
  [[nodiscard]] Bytes read(Stream stream) const;
  /// Waits for the engine's queue, and returns the element of that number in C order.
  [[nodiscard]] Real element(std::int64_t number) const;

 private:
  Engine engine_;
  TensorDesc dst_;
  DeviceBuffer buffer_;
};

/// Device copies of the inputs, and a guarded destination for each output.
class CLFOLD_API Trial {
 public:
  Trial(const Engine& engine, Reduction reduction, DeviceInputs inputs);

  void use(Memory workspace) { arguments_.workspace = workspace; }
  void enqueue() const { enqueue(stream_); }
  void enqueue(Stream stream) const { reduction_.enqueue(stream, arguments_); }
  /// Waits, and returns each destination's buffer.
  [[nodiscard]] std::vector<Bytes> results() const;
  [[nodiscard]] const std::vector<GuardedDestination>& outputs() const { return outputs_; }

 private:
  Reduction reduction_;
  Stream stream_;
  DeviceInputs inputs_;
  std::vector<GuardedDestination> outputs_;
  Arguments arguments_;
};

/// Reduces on the engine's queue, and returns each destination's buffer.
CLFOLD_API std::vector<Bytes> run_guarded(const Engine& engine, const Reduction& reduction,
                                          const std::vector<Bytes>& inputs);

/// How far a user's operator may stray when it folds in another order: 1% of its largest result.
CLFOLD_API Real tolerance_between_orders(std::span<const Real> results);

/// Describes a wrong element in one of the `runs`, each as from run_guarded; or returns an empty
/// string. The host has no reference for a user's operator, so that is held against a kernel that
/// folds in another order, to within that tolerance unless all is in integers.
CLFOLD_API std::string judge(const Engine& engine, const Reduction& reduction,
                             const std::vector<Bytes>& inputs,
                             const std::vector<std::vector<Bytes>>& runs);

/// Reduces twice, which shows a workspace left dirty, and once more in a poisoned workspace.
/// Returns a description of a wrong result, or an empty string.
CLFOLD_API std::string verify(const Engine& engine, const Reduction& reduction,
                              const std::vector<Bytes>& inputs);
/// On seeded random input.
CLFOLD_API std::string verify(const Engine& engine, const Reduction& reduction, std::uint64_t seed);

}  // namespace clfold::checking
