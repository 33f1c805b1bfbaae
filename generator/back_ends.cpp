#include "back_ends.hpp"

#include <array>

#include "states.hpp"
#include "table.hpp"
#include "templates.hpp"
#include "types.hpp"

namespace clfold {
namespace {

/// The type of a state that is one number, and merges by a sum, a minimum or a maximum.
std::optional<Type> plain_number(const KernelConfig& config) {
  if (config.secondary_alg == SecondaryAlg::none || config.secondary_alg == SecondaryAlg::mul ||
      field_count(config) != 1) {
    return {};
  }
  return field_type(config);
}

Files joined(Files first, const Files& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Files no_fold(const KernelConfig& /*config*/, const Target& /*target*/) { return {}; }

Files nvidia_fold(const KernelConfig& config, const Target& target) {
  const std::optional<Type> type = plain_number(config);
  const bool applies = target.architecture >= 80 && config.subgroup_size == 32 && type &&
                       !is_float(*type) && info(*type).size <= 4;
  return applies ? Files{"backends/nvidia/fold.cl"} : Files();
}

Files amd_fold(const KernelConfig& /*config*/, const Target& target) {
  return {"backends/amd/dpp.cl", fmt::format("backends/amd/wave{}.cl", target.subgroup_size),
          "backends/amd/fold.cl"};
}

/// A driver's minimum and maximum of floats drop NaN.
Files khronos_fold(const KernelConfig& config, const Target& /*target*/) {
  const std::optional<Type> type = plain_number(config);
  const bool applies = type && info(*type).size >= 4 &&
                       (!is_float(*type) || config.secondary_alg == SecondaryAlg::sum);
  return applies ? Files{"backends/khronos/fold.cl"} : Files();
}

struct BackEndRow {
  std::string_view name;
  /// The folders of templates/backends/ that it takes files from, before those of `portable`.
  std::array<std::string_view, 2> folders;
  Files (*fold)(const KernelConfig&, const Target&);
};

constexpr std::array<BackEndRow, 5> back_ends{{
    {"portable", {}, no_fold},
    {"nvidia", {"nvidia"}, nvidia_fold},
    {"amd", {"amd"}, amd_fold},
    {"khronos", {"khronos"}, khronos_fold},
    {"intel", {"intel", "khronos"}, khronos_fold},
}};

const BackEndRow& row(const Target& target) {
  return row_of(back_ends, target.back_end, "back end");
}

}  // namespace

std::string_view to_string(BackEnd back_end) {
  return row_of(back_ends, back_end, "back end").name;
}

bool has_driver_subgroups(const Target& target) {
  return target.back_end == BackEnd::khronos || target.back_end == BackEnd::intel;
}

std::string_view language_of(const Target& target) {
  return has_driver_subgroups(target) ? "CL3.0" : "CL1.2";
}

Target with_portable_lanes(Target target, int lanes) {
  target.back_end = BackEnd::portable;
  target.subgroup_size = lanes;
  target.independent_subgroups = lanes == 1;
  target.required_subgroup_size = false;
  return target;
}

Target baseline(Target target) {
  target.architecture = std::min(target.architecture, 70);
  target.f32_atomics = target.f64_atomics = false;
  return target;
}

std::string kernel_attribute(const Target& target) {
  if (!target.required_subgroup_size) return "";
  return fmt::format("__attribute__((intel_reqd_sub_group_size({}))) ", target.subgroup_size);
}

Files back_end_files(const Target& target, std::string_view job) {
  Files files;
  const auto add = [&](std::string_view folder) {
    std::string path = fmt::format("backends/{}/{}.cl", folder, job);
    if (has_template(path)) files.push_back(std::move(path));
  };
  for (const std::string_view folder : row(target).folders) add(folder);
  add("portable");
  return files;
}

Files lane_files(const Target& target) {
  Files files = back_end_files(target, "position");
  if (target.subgroup_size == 1) files.emplace_back("backends/portable/one_lane.cl");
  return joined(files, back_end_files(target, "lanes"));
}

Files atomic_files(const Target& target) {
  Files files = back_end_files(target, "swaps");
  if (target.f32_atomics) files.emplace_back("backends/khronos/atomics_f32.cl");
  if (target.f64_atomics) files.emplace_back("backends/khronos/atomics_f64.cl");
  for (const char* job : {"atomics", "fence", "merge"})
    files = joined(files, back_end_files(target, job));
  return files;
}

Files subgroup_files(const KernelConfig& config, const Target& target) {
  return joined(joined({"layers/exchange.cl"}, row(target).fold(config, target)),
                {"layers/subgroup.cl"});
}

}  // namespace clfold
