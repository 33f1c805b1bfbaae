#pragma once

#include <clfold/export.hpp>
#include <cstdint>
#include <string>
#include <string_view>

namespace clfold {

/// How lanes exchange values and groups merge.
enum class BackEnd {
  portable,  ///< OpenCL 1.2 and local memory
  nvidia,    ///< inline PTX
  amd,       ///< DPP and the other lane moves of AMD's compiler
  khronos,   ///< cl_khr_subgroups and cl_khr_subgroup_shuffle, in OpenCL C 3.0
  intel,     ///< the same with cl_intel_subgroups
};

/// The language of a target's sources. Kernels are written in OpenCL C, and translated for CUDA.
enum class Dialect { opencl, cuda };

/// All that planning and source generation know of a device. The defaults are `generic-gpu`.
struct Target {
  std::string name = "generic-gpu";
  BackEnd back_end = BackEnd::portable;
  int architecture = 0;  ///< 90 for sm_90; 0 for any but NVIDIA
  bool cpu = false;      ///< takes the CPU forms of the schedules
  int compute_units = 32;
  int subgroup_size = 32;
  int max_group_size = 256;
  std::int64_t local_memory_bytes = 32768;
  bool f64 = true;
  bool atomics64 = true;
  bool groups_synchronize = false;  ///< groups are known to see each other's writes in one launch
  bool independent_subgroups = false;   ///< a sub-group can exchange values while others do not
  bool required_subgroup_size = false;  ///< kernels ask for `subgroup_size` by Intel's attribute
  bool f32_atomics = false;             ///< cl_ext_float_atomics adds to global memory
  bool f64_atomics = false;
  int parameter_bytes = 1024;  ///< the most that a kernel's arguments may take together
  int loop_limit =
      0;  ///< the turns of all loops after which the driver stops a work-item; 0 for none
  bool mesa_guards = false;  ///< sources work around the faults of Mesa's compiler
  Dialect dialect = Dialect::opencl;

  friend bool operator==(const Target&, const Target&) = default;
};

/// "generic-cpu", "generic-gpu", "nvidia:sm_NN" or "cuda:sm_NN" from sm_70 on, "amd:gfxNNN" from
/// gfx800 on, "intel" or "khronos". The last two have 16 lanes, or as many as in "intel:simd32".
CLFOLD_API Target parse_target(std::string_view name);

CLFOLD_API std::string_view to_string(BackEnd back_end);

}  // namespace clfold
