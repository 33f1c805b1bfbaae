#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "commands.hpp"

namespace clfold::cli {
namespace {

/// Containers often hold NVIDIA's OpenCL library, but not the file that tells the loader of it.
void advise_on_nvidia(const std::vector<DeviceInfo>& found) {
  const bool listed = std::ranges::any_of(
      found, [](const DeviceInfo& device) { return device.platform.starts_with("NVIDIA"); });
  if (listed || dlopen("libnvidia-opencl.so.1", RTLD_LAZY) == nullptr) return;
  std::cerr << "clfold: NVIDIA's OpenCL library is installed, but shows no device. If it is not "
               "registered,\n  set OCL_ICD_FILENAMES=libnvidia-opencl.so.1, or write that name "
               "into /etc/OpenCL/vendors/nvidia.icd\n";
}

nlohmann::ordered_json to_json(const DeviceInfo& device, std::size_t index) {
  return {{"index", index},
          {"name", device.name},
          {"platform", device.platform},
          {"driver", device.driver},
          {"kind", device.kind},
          {"target", device.target.name},
          {"back_end", to_string(device.target.back_end)},
          {"compute_units", device.target.compute_units},
          {"memory_bytes", device.memory_bytes},
          {"max_buffer_bytes", device.max_buffer_bytes},
          {"f64", device.target.f64},
          {"obstacle", device.obstacle}};
}

void print_devices(const std::vector<DeviceInfo>& found, std::string_view prefix) {
  for (std::size_t index = 0; const DeviceInfo& device : found) {
    std::cout << fmt::format(
        "{}{}  {}\n   {} on {} {}; target {}, {} compute units, {:.1f} GiB{}\n", prefix, index++,
        device.name, device.kind, device.platform, device.driver, device.target.name,
        device.target.compute_units, static_cast<double>(device.memory_bytes) / (1 << 30),
        device.target.f64 ? "" : ", no f64");
    if (!device.obstacle.empty()) std::cout << "   unusable: " << device.obstacle << '\n';
  }
}

}  // namespace

int list_devices(const Options& options) {
  const std::vector<DeviceInfo> found = options.cuda ? cuda_devices() : devices();
  if (!options.cuda) advise_on_nvidia(found);
  if (options.json) {
    auto list = nlohmann::ordered_json::array();
    for (const DeviceInfo& device : found) list.push_back(to_json(device, list.size()));
    std::cout << list.dump(2) << '\n';
  } else {
    if (!options.cuda) print_devices(found, "");
    print_devices(cuda_devices(), "cuda:");
  }
  // This throws the error that says what to install.
  if (found.empty() && (options.json || cuda_devices().empty()))
    const Engine engine({.device = options.cuda ? "cuda:0" : ""});
  return 0;
}

}  // namespace clfold::cli
