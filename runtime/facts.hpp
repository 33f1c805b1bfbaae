// What a driver says of a device, and which binaries the device can take.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clfold::runtime {

struct DeviceFacts {
  void* id = nullptr;  ///< the driver's own handle
  std::string name;
  std::string platform;
  std::string platform_version;
  std::string driver;
  std::string kind;  ///< "gpu", "cpu" or "accelerator"
  int compute_units = 0;
  int max_group_size = 0;
  int nvidia_architecture = 0;     ///< 90 for sm_90; 0 unless the driver is NVIDIA's own
  std::string amd_architecture{};  ///< such as "gfx90a"; empty unless the driver is AMD's own
  std::int64_t local_memory_bytes = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  bool cpu = false;  ///< a simulator can be a CPU and a GPU at once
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
  std::string language = "CL1.2";  ///< what sources are built as; set it before opening the device
};

/// The available devices of every driver.
std::vector<DeviceFacts> list_devices();

/// All but the source that decides a driver's binary, as lines of text.
std::string builder_of(const DeviceFacts& device);

/// 0 if the device cannot take such a binary; otherwise higher for one that loads sooner. The
/// arguments are those of a BundleBinary.
int suitability(const DeviceFacts& device, std::string_view format, std::string_view built_for);

}  // namespace clfold::runtime
