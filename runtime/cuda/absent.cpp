// Stands in for the rest of this folder in a build that had no CUDA headers.
#include "cuda.hpp"
#include "refuse.hpp"

namespace clfold::runtime {
namespace {

[[noreturn]] void fail_without_cuda(ErrorCode code) {
  fail(code,
       "this clfold was built without CUDA, since cuda.h and nvrtc.h were not found; install the "
       "CUDA toolkit, version 12 or 13, and build clfold again");
}

}  // namespace

std::vector<DeviceFacts> list_cuda_devices() { fail_without_cuda(ErrorCode::no_device); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps the facts
std::unique_ptr<Device> open_cuda_device(DeviceFacts /*facts*/) {
  fail_without_cuda(ErrorCode::no_device);
}

CudaCode compile_cuda(const std::string& /*source*/, int /*architecture*/, int /*driver_major*/) {
  fail_without_cuda(ErrorCode::unsupported);
}

}  // namespace clfold::runtime
