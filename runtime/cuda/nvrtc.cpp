#include <nvrtc.h>

#include <map>
#include <mutex>

#include "cuda.hpp"
#include "cuda/library.hpp"
#include "environment.hpp"

namespace clfold::runtime {
namespace {

struct Nvrtc : cuda::Library {
  CLFOLD_FUNCTION(nvrtcVersion);
  CLFOLD_FUNCTION(nvrtcGetNumSupportedArchs);
  CLFOLD_FUNCTION(nvrtcGetSupportedArchs);
  CLFOLD_FUNCTION(nvrtcCreateProgram);
  CLFOLD_FUNCTION(nvrtcDestroyProgram);
  CLFOLD_FUNCTION(nvrtcCompileProgram);
  CLFOLD_FUNCTION(nvrtcGetErrorString);
  CLFOLD_FUNCTION(nvrtcGetProgramLogSize);
  CLFOLD_FUNCTION(nvrtcGetProgramLog);
  CLFOLD_FUNCTION(nvrtcGetPTXSize);
  CLFOLD_FUNCTION(nvrtcGetPTX);
  CLFOLD_FUNCTION(nvrtcGetCUBINSize);
  CLFOLD_FUNCTION(nvrtcGetCUBIN);
};

/// The newest NVRTC whose code the driver can load. A driver loads that of its own major version,
/// and of earlier ones.
Nvrtc load_nvrtc(int driver_major) {
  std::vector<std::string> names{"libnvrtc.so.13", "libnvrtc.so.12", CLFOLD_NVRTC};
  std::erase(names, "");  // a build from headers alone knows no toolkit
  if (const std::string named = environment("CLFOLD_NVRTC"); !named.empty()) names = {named};
  std::string problem = fmt::format("none of these could be loaded: {}", fmt::join(names, ", "));
  for (const std::string& name : names) {
    void* handle = dlopen(name.c_str(), RTLD_NOW);
    if (handle == nullptr) continue;
    Nvrtc found{{handle, name}};
    int major = 0;
    int minor = 0;
    found.nvrtcVersion(&major, &minor);
    if (driver_major == 0 || major <= driver_major) return found;
    problem = fmt::format("{} is of CUDA {}.{}, which is newer than the driver; update the driver",
                          name, major, minor);
  }
  unsupported(
      "compiling for CUDA needs NVRTC, but {}. Install the NVRTC of CUDA {}, which is in the CUDA "
      "toolkit, or name its library in CLFOLD_NVRTC",
      problem, driver_major == 0 ? "12 or 13" : std::to_string(driver_major));
}

const Nvrtc& nvrtc_for(int driver_major) {
  static std::mutex mutex;
  static auto& loaded = *new std::map<int, Nvrtc>();  // threads may compile during exit
  const std::scoped_lock lock(mutex);
  if (!loaded.contains(driver_major)) loaded.emplace(driver_major, load_nvrtc(driver_major));
  return loaded.at(driver_major);
}

int nearest_architecture(const Nvrtc& nvrtc, int wanted) {
  int count = 0;
  nvrtc.nvrtcGetNumSupportedArchs(&count);
  std::vector<int> known(static_cast<std::size_t>(count));
  nvrtc.nvrtcGetSupportedArchs(known.data());
  const auto above = std::ranges::upper_bound(known, wanted);
  if (above != known.begin()) return above[-1];
  unsupported("{} compiles for sm_{} and later, but not for sm_{}; use the NVRTC of CUDA 12",
              nvrtc.name, known.front(), wanted);
}

}  // namespace

CudaCode compile_cuda(const std::string& source, int architecture, int driver_major) {
  const Nvrtc& nvrtc = nvrtc_for(driver_major);
  const int nearest = nearest_architecture(nvrtc, architecture);
  const auto check = [&](nvrtcResult status) {
    if (status != NVRTC_SUCCESS)
      fail(ErrorCode::build_failed, "NVRTC failed: {}", nvrtc.nvrtcGetErrorString(status));
  };
  nvrtcProgram program = nullptr;
  check(nvrtc.nvrtcCreateProgram(&program, source.c_str(), "source.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(nvrtc.nvrtcDestroyProgram)> owner(
      &program, nvrtc.nvrtcDestroyProgram);
  const auto fetch = [&](auto get_size, auto get, bool is_text) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    if (size > 0) check(get(program, bytes.data()));
    if (size > 0 && is_text) bytes.pop_back();
    return bytes;
  };

  const std::string machine =
      fmt::format("-arch={}_{}", nearest == architecture ? "sm" : "compute", nearest);
  // CUDA has no pragma against fusing, so a kernel asks for this option in its opening comment.
  const bool fuses = source.find("\n// Compile it with -fmad=false.\n") >= source.find("\n\n");
  // A function that a user's macro defines has no __device__ before it.
  const std::array options{machine.c_str(), "-std=c++20", "-default-device", "-w",
                           fuses ? "-fmad=true" : "-fmad=false"};
  const nvrtcResult status = nvrtc.nvrtcCompileProgram(program, options.size(), options.data());
  if (status == NVRTC_ERROR_COMPILATION || status == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE) {
    fail(ErrorCode::build_failed, "NVRTC did not compile a kernel:\n{}",
         fetch(nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog, true));
  }
  check(status);
  return {nearest, fetch(nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, true),
          fetch(nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, false)};
}

}  // namespace clfold::runtime
