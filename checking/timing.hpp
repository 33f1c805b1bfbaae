// Times queued calls. docs/performance.md gives the method.
#pragma once

#include <functional>
#include <memory>

#include "trial.hpp"

namespace clfold::checking {

/// Inputs on the host, and so many copies on the device that the next is never in a cache.
struct CLFOLD_API Rotation {
  Rotation(const Engine& engine, std::vector<Bytes> inputs);

  /// A trial on each copy.
  [[nodiscard]] std::vector<Trial> trials(const Engine& engine, const Reduction& reduction) const;

  std::shared_ptr<const std::vector<Bytes>> data;
  std::vector<DeviceInputs> copies;
};

/// Pinned host memory, and a buffer of its size on the device.
class CLFOLD_API PinnedCopy {
 public:
  PinnedCopy(Engine engine, std::size_t bytes);

  [[nodiscard]] std::byte* host() const { return host_.get(); }
  void enqueue() const;

 private:
  Engine engine_;
  std::shared_ptr<std::byte> host_;
  DeviceBuffer buffer_;
};

/// Enqueues one call, on the copy that has this number's turn.
using TimedCall = std::function<void(std::size_t)>;

struct Pace {
  std::size_t rounds;
  double round_microseconds;  ///< or one call on each copy, if that takes longer
};

/// The median of each contender's rounds, in microseconds a call. The contenders take turns, so
/// that a drift in the machine's speed touches all alike.
CLFOLD_API std::vector<double> time_in_turns(const Engine& engine,
                                             const std::vector<TimedCall>& contenders,
                                             std::size_t copies, Pace pace);

}  // namespace clfold::checking
