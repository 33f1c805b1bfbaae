// Times reductions against a plain read. docs/performance.md gives the method.
#pragma once

#include "timing.hpp"

namespace clfold::bench {

struct Measurement {
  std::size_t bytes = 0;  ///< that one call must read and write
  double microseconds = 0;
  double ceiling_microseconds = 0;
  double empty_launch_microseconds = 0;
};

/// Holds a timed call's results against the host reference. Returns what is wrong, if anything.
using Check = std::function<std::string()>;

class Benchmark {
 public:
  /// If `quick`, rounds are few and short, and a check covers a few results.
  Benchmark(Engine engine, bool quick);

  /// On random inputs. A quick benchmark's check uses no device, and can wait.
  std::pair<Measurement, Check> measure(const Problem& problem);

  Measurement time(const Reduction& reduction, const support::Rotation& rotation,
                   const std::vector<support::Trial>& trials);

 private:
  void fill_readable(const support::Rotation& rotation, std::size_t bytes);
  std::vector<support::TimedCall> plain_reads(std::size_t bytes);

  Engine engine_;
  bool quick_;
  cl::CommandQueue queue_;
  cl::Kernel nothing_;
  cl::Kernel read_;
  cl::Buffer sink_;
  std::vector<cl::Buffer> readable_;  ///< what the plain reads take in turn
  std::optional<support::Rotation> inputs_;
  ReductionDesc inputs_made_for_;
  Measurement last_read_;  ///< the last whose ceiling was timed
  int reuses_ = 0;
};

}  // namespace clfold::bench
