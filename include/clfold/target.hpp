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
};

/// All that planning and source generation know of a device. The defaults are `generic-gpu`.
struct Target {
  std::string name = "generic-gpu";
  BackEnd back_end = BackEnd::portable;
  int architecture = 0;  ///< 90 for sm_90; 0 for the portable back end
  bool cpu = false;      ///< takes the CPU forms of the schedules
  int compute_units = 32;
  int subgroup_size = 32;
  int max_group_size = 256;
  std::int64_t local_memory_bytes = 32768;
  bool f64 = true;
  bool atomics64 = true;
  bool groups_synchronize = false;  ///< groups are known to see each other's writes in one launch

  friend bool operator==(const Target&, const Target&) = default;
};

/// "generic-cpu", "generic-gpu", "nvidia:sm_NN" from sm_70 on, "amd:gfxNNN" or "intel".
CLFOLD_API Target parse_target(std::string_view name);

CLFOLD_API std::string_view to_string(BackEnd back_end);

}  // namespace clfold
