// Times reductions against a plain read. docs/performance.md gives the method.
#pragma once

#include <functional>

#include "trial.hpp"

namespace clfold::bench {

struct Measurement {
  std::size_t bytes = 0;  ///< that one call must read and write
  double microseconds = 0;
  double ceiling_microseconds = 0;
  double empty_launch_microseconds = 0;
};

class Benchmark {
 public:
  explicit Benchmark(Engine engine);

  /// Throws std::runtime_error if a timed call gave a wrong result.
  Measurement measure(const Reduction& reduction);

 private:
  /// Enqueues one call, on the rotating input of that number.
  using Call = std::function<void(std::size_t)>;

  std::vector<Call> plain_reads(const std::vector<cl::Buffer>& inputs, std::size_t bytes);
  [[nodiscard]] double time_calls(const Call& call, std::size_t calls) const;

  Engine engine_;
  cl::CommandQueue queue_;
  cl::Kernel nothing_;
  cl::Kernel read_;
  cl::Buffer sink_;
};

}  // namespace clfold::bench
