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
  refuse("target '{}' is unknown; use generic-cpu, generic-gpu, or nvidia:sm_NN from sm_70 on",
         name);
}

}  // namespace clfold
