#pragma once

#include <string>
#include <vector>

#include "status.hpp"

namespace clfold {

/// What a driver says of a device.
struct DeviceFacts {
  cl::Device device;
  std::string name;
  std::string platform;
  std::string platform_version;
  std::string driver;
  cl_device_type type = 0;
  int compute_units = 0;
  int max_group_size = 0;
  int nvidia_architecture = 0;     ///< 90 for sm_90; 0 unless the driver is NVIDIA's own
  std::string amd_architecture{};  ///< such as "gfx90a"; empty unless the driver is AMD's own
  std::int64_t local_memory_bytes = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  bool intel = false;
  bool spirv = false;
  bool f64 = false;
  bool atomics64 = false;
  bool shares_host_memory = false;
  bool exact_divide = false;        ///< can round f32 division and square roots correctly
  bool compiles_at_launch = false;  ///< a program's binary is complete only after a launch
  bool khronos_subgroups = false;   ///< with shuffles, and OpenCL C 3.0
  bool intel_subgroups = false;     ///< likewise
  std::vector<std::size_t> subgroup_sizes{};  ///< that a kernel can require
  bool f32_atomics = false;
  bool f64_atomics = false;
  std::string language = "CL1.2";  ///< what programs are built as; the device's user may set it
};

DeviceFacts read_facts(const cl::Device& device);

/// The available devices of every platform, in the loader's order.
std::vector<DeviceFacts> find_devices();

}  // namespace clfold
