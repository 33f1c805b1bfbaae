// The test program defines a few OpenCL functions itself. They pass calls on to the real driver,
// but can watch them, and can make the device seem lesser or broken.
#pragma once

#include <clfold/opencl.hpp>
#include <cstddef>
#include <vector>

namespace clfold::test {

/// In force while it lives. Use it from one thread.
struct SpyDriver {
  struct Allocation {
    cl_mem_flags flags;
    std::size_t bytes;
    const void* host;
  };

  SpyDriver();
  ~SpyDriver();
  SpyDriver(const SpyDriver&) = delete;
  SpyDriver& operator=(const SpyDriver&) = delete;

  bool no_platforms = false;
  bool no_64_bit_features = false;  ///< neither f64 nor 64-bit atomics
  bool old_language = false;        ///< OpenCL C 1.1
  bool own_memory = false;          ///< it does not share the host's
  std::size_t device_group_limit = 0;
  std::size_t kernel_group_limit = 0;
  cl_ulong largest_buffer = 0;
  int failing_allocation = -1;  ///< counted from 0
  int failing_launch = -1;

  std::vector<Allocation> allocations;
  std::size_t argument_bytes = 0;  ///< of all the arguments that were set
  int launches = 0;
  int fills = 0;
};

}  // namespace clfold::test
