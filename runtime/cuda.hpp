// The CUDA form of the runtime. The driver and NVRTC are each loaded at first use, so one build
// runs with or without them.
#pragma once

#include "device.hpp"

namespace clfold::runtime {

/// In the driver's order. If there are none, throws no_device with the reason and the remedy.
std::vector<DeviceFacts> list_cuda_devices();

/// Opens the device's primary context, which CUDA's runtime and the frameworks use too.
std::unique_ptr<Device> open_cuda_device(DeviceFacts facts);

struct CudaCode {
  int architecture;  ///< the one asked for, or the nearest earlier that NVRTC knows
  std::string ptx;
  std::string cubin;  ///< empty unless NVRTC knows the architecture that was asked for
};

/// Compiles CUDA C++ by NVRTC, with no device. `driver_major` is the CUDA version of the driver
/// that must load the code, or 0 for any.
CudaCode compile_cuda(const std::string& source, int architecture, int driver_major = 0);

}  // namespace clfold::runtime
