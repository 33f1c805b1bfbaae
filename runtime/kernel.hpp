#pragma once

#include <array>
#include <mutex>
#include <span>

#include "device.hpp"

namespace clfold {

struct Launch {
  std::span<const std::span<const std::byte>> arguments;
  std::array<std::size_t, 2> groups;
  std::size_t group_size;
  std::span<const cl_event> wait_for;
};

/// A compiled kernel, which any number of threads may launch.
class Kernel {
 public:
  Kernel(const cl::Program& program, const DeviceFacts& device, const char* name);

  /// PoCL compiles again at the first launch, and only then has a binary that saves that time.
  /// There this launches with arguments of zeros, with which the kernel must touch no memory.
  void finish_compiling(const DeviceFacts& device, int group_size,
                        std::span<const std::size_t> argument_sizes) const;

  /// May be below the device's limit, if the kernel needs many registers.
  [[nodiscard]] int max_group_size() const { return max_group_size_; }

  /// Writes an event to `done` unless that is null.
  void enqueue(cl_command_queue queue, const Launch& launch, cl_event* done) const;

 private:
  cl::Kernel kernel_;
  int max_group_size_ = 0;
  mutable std::mutex mutex_;  ///< a cl_kernel holds its arguments until it is enqueued
};

}  // namespace clfold
