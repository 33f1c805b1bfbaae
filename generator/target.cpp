#include <array>
#include <charconv>
#include <clfold/target.hpp>

#include "table.hpp"

namespace clfold {

std::string_view to_string(BackEnd back_end) {
  static constexpr std::array<NameRow, 2> back_ends{{{"portable"}, {"nvidia"}}};
  return row_of(back_ends, back_end, "back end").name;
}

Target parse_target(std::string_view name) {
  const std::string wanted = lower_case(name);
  if (wanted == "generic-gpu") return {};
  if (wanted == "generic-cpu") {
    return {.name = wanted,
            .cpu = true,
            .compute_units = 8,
            .subgroup_size = 1,
            .max_group_size = 1,
            .groups_synchronize = true};
  }
  constexpr std::string_view nvidia = "nvidia:sm_";
  if (wanted.starts_with(nvidia)) {
    int architecture = 0;
    const char* end = wanted.data() + wanted.size();
    const bool read = std::from_chars(wanted.data() + nvidia.size(), end, architecture).ptr == end;
    // The PTX memory model, on which merging in one launch rests, starts with sm_70.
    if (read && architecture >= 70) {
      return {.name = wanted,
              .back_end = BackEnd::nvidia,
              .architecture = architecture,
              .compute_units = 132,
              .max_group_size = 1024,
              .local_memory_bytes = 49152,
              .groups_synchronize = true};
    }
  }
  constexpr std::string_view amd = "amd:gfx";
  const std::size_t digits = wanted.size() - amd.size();
  if (wanted.starts_with(amd) && (digits == 3 || digits == 4) &&
      wanted.find_first_not_of("0123456789abcdef", amd.size()) == std::string::npos) {
    // OpenCL runs 32 lanes from gfx1010 on.
    return {.name = wanted, .compute_units = 104, .subgroup_size = digits == 3 ? 64 : 32};
  }
  if (wanted == "intel") return {.name = wanted, .compute_units = 128, .subgroup_size = 16};
  refuse(
      "target '{}' is unknown; use generic-cpu, generic-gpu, nvidia:sm_NN from sm_70 on, "
      "amd:gfxNNN or intel",
      name);
}

}  // namespace clfold
