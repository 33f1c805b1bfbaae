#include "targets/back_ends.hpp"

#include <bit>

#include "operators/states.hpp"
#include "table.hpp"
#include "tensors/types.hpp"
#include "text/cuda/dialect.hpp"
#include "text/mesa_guards.hpp"
#include "text/templates.hpp"

namespace clfold {
namespace {

/// The number that follows `prefix` and ends the name, or else 0.
int number_after(std::string_view name, std::string_view prefix, int base = 10) {
  if (!name.starts_with(prefix)) return 0;
  return parse_integer<int>(name.substr(prefix.size()), base).value_or(0);
}

std::optional<Target> portable_target(const std::string& name) {
  if (name == "generic-gpu") return Target();
  if (name != "generic-cpu") return {};
  return Target{.name = name,
                .cpu = true,
                .compute_units = 8,
                .subgroup_size = 1,
                .max_group_size = 1,
                .groups_synchronize = true};
}

/// The PTX memory model, on which merging in one launch rests, starts with sm_70.
std::optional<Target> nvidia_target(const std::string& name) {
  const bool cuda = name.starts_with("cuda:");
  const int architecture = number_after(name, cuda ? "cuda:sm_" : "nvidia:sm_");
  if (architecture < 70) return {};
  return Target{.name = name,
                .back_end = BackEnd::nvidia,
                .architecture = architecture,
                .compute_units = 132,
                .max_group_size = 1024,
                .local_memory_bytes = 49152,
                .groups_synchronize = true,
                .independent_subgroups = true,
                .parameter_bytes = cuda ? 32764 : 4096,
                .dialect = cuda ? Dialect::cuda : Dialect::opencl};
}

/// DPP starts with gfx800, and OpenCL runs 32 lanes from gfx1010 on.
std::optional<Target> amd_target(const std::string& name) {
  const int gfx = number_after(name, "amd:gfx", 16);
  if (gfx < 0x800 || gfx > 0xffff) return {};
  return Target{.name = name,
                .back_end = BackEnd::amd,
                .compute_units = 104,
                .subgroup_size = gfx < 0x1000 ? 64 : 32,
                .independent_subgroups = true};
}

template <BackEnd back_end>
std::optional<Target> subgroup_target(const std::string& name) {
  const std::string vendor(to_string(back_end));
  const int lanes = name == vendor ? 16 : number_after(name, vendor + ":simd");
  if (lanes < 4 || lanes > 128 || !std::has_single_bit(static_cast<unsigned>(lanes))) return {};
  return Target{.name = name,
                .back_end = back_end,
                .compute_units = 128,
                .subgroup_size = lanes,
                .independent_subgroups = true,
                .required_subgroup_size = true};
}

/// The type of a state that is one number, and merges by a sum, a minimum or a maximum.
std::optional<Type> plain_number(const KernelConfig& config) {
  if (config.secondary_alg == SecondaryAlg::none || config.secondary_alg == SecondaryAlg::mul ||
      field_count(config) != 1) {
    return {};
  }
  return field_type(config);
}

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

constexpr auto back_ends = std::to_array<BackEndRow>({
    {.name = "portable",
     .target_names = "generic-cpu, generic-gpu",
     .parse = portable_target,
     .fold = [](const KernelConfig&, const Target&) { return Files(); }},
    {.name = "nvidia",
     .target_names = "nvidia:sm_NN or cuda:sm_NN from sm_70 on",
     .parse = nvidia_target,
     .fold = nvidia_fold,
     .triple = "nvptx64-nvidia-nvcl",
     .full_featured = true},
    {.name = "amd",
     .target_names = "amd:gfxNNN from gfx800 on",
     .parse = amd_target,
     .fold = amd_fold,
     .triple = "amdgcn-amd-amdhsa"},
    {.name = "khronos",
     .target_names = "khronos, khronos:simd4 to khronos:simd128",
     .parse = subgroup_target<BackEnd::khronos>,
     .fold = khronos_fold,
     .driver_subgroups = true},
    {.name = "intel",
     .target_names = "intel, intel:simd4 to intel:simd128",
     .parse = subgroup_target<BackEnd::intel>,
     .fold = khronos_fold,
     .builds_on = "khronos",
     .driver_subgroups = true},
});

/// The folders for the target's features, then the back end's, and last the portable folder.
Files folders_of(const Target& target) {
  Files folders;
  if (target.dialect == Dialect::cuda) folders.emplace_back("cuda");
  if (target.cpu) folders.emplace_back("cpu");
  if (target.subgroup_size == 1) folders.emplace_back("one_lane");
  if (target.f32_atomics) folders.emplace_back("f32_atomics");
  if (target.f64_atomics) folders.emplace_back("f64_atomics");
  const BackEndRow& row = back_end_of(target);
  if (target.architecture >= 80) folders.push_back(fmt::format("{}/sm_80", row.name));
  folders.emplace_back(row.name);
  if (!row.builds_on.empty()) folders.emplace_back(row.builds_on);
  if (target.back_end != BackEnd::portable) folders.emplace_back("portable");
  return folders;
}

}  // namespace

const BackEndRow& back_end_of(const Target& target) {
  return row_of(back_ends, target.back_end, "back end");
}

std::string_view to_string(BackEnd back_end) {
  return row_of(back_ends, back_end, "back end").name;
}

Target parse_target(std::string_view name) {
  std::vector<std::string_view> known;
  for (const BackEndRow& row : back_ends) {
    if (const std::optional<Target> target = row.parse(lower_case(name))) return *target;
    known.push_back(row.target_names);
  }
  refuse("target '{}' is unknown; use one of: {}", name, fmt::join(known, ", "));
}

std::string language_of(const Target& target) {
  return back_end_of(target).driver_subgroups ? "CL3.0" : "CL1.2";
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

std::string for_compiler(std::string source, const Target& target) {
  if (target.dialect == Dialect::cuda) return to_cuda(source);
  return target.mesa_guards ? with_mesa_guards(source) : std::move(source);
}

Target as_plain_opencl(Target target) {
  target.mesa_guards = false;
  target.dialect = Dialect::opencl;
  return target;
}

std::string kernel_attribute(const Target& target) {
  if (!target.required_subgroup_size) return "";
  return fmt::format("__attribute__((intel_reqd_sub_group_size({}))) ", target.subgroup_size);
}

std::string group_attribute(const Target& target, int resident_groups) {
  if (target.dialect == Dialect::opencl)
    return "__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))";
  if (resident_groups == 0) return "__launch_bounds__(GROUP_SIZE)";
  return fmt::format("__launch_bounds__(GROUP_SIZE, {})", resident_groups);
}

Files back_end_files(const Target& target, std::initializer_list<std::string_view> jobs) {
  const Files folders = folders_of(target);
  Files files;
  for (const std::string_view job : jobs) {
    for (const std::string& folder : folders) {
      std::string path = fmt::format("backends/{}/{}.cl", folder, job);
      if (has_template(path)) files.push_back(std::move(path));
    }
  }
  return files;
}

Files lane_files(const Target& target) { return back_end_files(target, {"position", "lanes"}); }

Files atomic_files(const Target& target) {
  return back_end_files(target, {"swaps", "atomics", "fence", "merge"});
}

}  // namespace clfold
