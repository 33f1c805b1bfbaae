// Times reductions against a plain read or copy. docs/performance.md gives the method.
#pragma once

#include "timing.hpp"

namespace clfold::runtime {
class CLFOLD_API Kernel;
}

namespace clfold::checking {

struct Measurement {
  std::size_t bytes = 0;  ///< that one call must read and write
  double microseconds = 0;
  double ceiling_microseconds = 0;
  double empty_launch_microseconds = 0;
};

/// Compares a timed call's results with the host reference. Returns what is wrong, if anything.
using Check = std::function<std::string()>;

class CLFOLD_API Benchmark {
 public:
  /// If `quick`, rounds are few and short, and a check covers a few results.
  Benchmark(Engine engine, bool quick);

  /// Times random inputs. A quick benchmark's check uses no device, and so can run later.
  std::pair<Measurement, Check> measure(const Problem& problem);

  /// The fastest plain read of as many bytes as the reduction moves; or, for an operator that
  /// applies, the fastest copy that moves as many. It uses this object.
  TimedCall ceiling(const Reduction& reduction, const Rotation& rotation);

 private:
  Measurement time(const Reduction& reduction, const Rotation& rotation,
                   const std::vector<Trial>& trials);
  void fill_readable(const Rotation& rotation, std::size_t bytes);
  /// The ceiling's kernel, on grids of several sizes.
  std::vector<TimedCall> ceilings(const Reduction& reduction, const Rotation& rotation);

  Engine engine_;
  bool quick_;
  std::shared_ptr<const runtime::Kernel> nothing_;
  std::shared_ptr<const runtime::Kernel> read_;
  std::shared_ptr<const runtime::Kernel> copy_;
  DeviceBuffer sink_;
  DeviceBuffer written_;                ///< by the copies
  std::vector<DeviceBuffer> readable_;  ///< what the plain reads take in turn
  std::optional<Rotation> inputs_;
  ReductionDesc inputs_made_for_;
  Measurement last_read_;  ///< the last measurement that timed its own ceiling
  bool last_was_copy_ = false;
  int reuses_ = 0;
};

}  // namespace clfold::checking
