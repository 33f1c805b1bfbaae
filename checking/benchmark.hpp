// Times reductions against a plain read. docs/performance.md gives the method.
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

  /// The fastest plain read of as many bytes as the reduction moves. It uses this object.
  TimedCall ceiling(const Reduction& reduction, const Rotation& rotation);

 private:
  Measurement time(const Reduction& reduction, const Rotation& rotation,
                   const std::vector<Trial>& trials);
  void fill_readable(const Rotation& rotation, std::size_t bytes);
  std::vector<TimedCall> plain_reads(std::size_t bytes);

  Engine engine_;
  bool quick_;
  std::shared_ptr<const runtime::Kernel> nothing_;
  std::shared_ptr<const runtime::Kernel> read_;
  DeviceBuffer sink_;
  std::vector<DeviceBuffer> readable_;  ///< what the plain reads take in turn
  std::optional<Rotation> inputs_;
  ReductionDesc inputs_made_for_;
  Measurement last_read_;  ///< the last measurement that timed its own ceiling
  int reuses_ = 0;
};

}  // namespace clfold::checking
