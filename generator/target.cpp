#include <bit>
#include <charconv>
#include <clfold/target.hpp>
#include <optional>

#include "table.hpp"

namespace clfold {
namespace {

/// The number that follows `prefix` and ends the name, or else 0.
int number_after(std::string_view name, std::string_view prefix, int base = 10) {
  if (!name.starts_with(prefix)) return 0;
  int number = 0;
  const char* end = name.data() + name.size();
  return std::from_chars(name.data() + prefix.size(), end, number, base).ptr == end ? number : 0;
}

std::optional<Target> subgroup_target(const std::string& name, BackEnd back_end) {
  const std::string family(to_string(back_end));
  const int lanes = name == family ? 16 : number_after(name, family + ":simd");
  if (lanes < 4 || lanes > 128 || !std::has_single_bit(static_cast<unsigned>(lanes))) return {};
  return Target{.name = name,
                .back_end = back_end,
                .compute_units = 128,
                .subgroup_size = lanes,
                .independent_subgroups = true,
                .required_subgroup_size = true};
}

}  // namespace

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
  // The PTX memory model, on which merging in one launch rests, starts with sm_70.
  if (const int architecture = number_after(wanted, "nvidia:sm_"); architecture >= 70) {
    return {.name = wanted,
            .back_end = BackEnd::nvidia,
            .architecture = architecture,
            .compute_units = 132,
            .max_group_size = 1024,
            .local_memory_bytes = 49152,
            .groups_synchronize = true,
            .independent_subgroups = true};
  }
  // DPP starts with gfx800, and OpenCL runs 32 lanes from gfx1010 on.
  if (const int gfx = number_after(wanted, "amd:gfx", 16); gfx >= 0x800 && gfx <= 0xffff) {
    return {.name = wanted,
            .back_end = BackEnd::amd,
            .compute_units = 104,
            .subgroup_size = gfx < 0x1000 ? 64 : 32,
            .independent_subgroups = true};
  }
  for (const BackEnd back_end : {BackEnd::khronos, BackEnd::intel}) {
    if (const std::optional<Target> target = subgroup_target(wanted, back_end)) return *target;
  }
  refuse(
      "target '{}' is unknown; use generic-cpu, generic-gpu, nvidia:sm_NN from sm_70 on, "
      "amd:gfxNNN from gfx800 on, or intel or khronos, alone or with :simd4 to :simd128",
      name);
}

}  // namespace clfold
