#include "device_choice.hpp"

#include <algorithm>

#include "cuda.hpp"
#include "environment.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "targets/back_ends.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

constexpr int oldest_nvidia_architecture = 70;

std::string own_target(const DeviceFacts& facts) {
  if (facts.nvidia_architecture >= oldest_nvidia_architecture) {
    return fmt::format("{}:sm_{}", facts.cuda_ordinal ? "cuda" : "nvidia",
                       facts.nvidia_architecture);
  }
  // Before gfx800 there is no DPP.
  if (const std::string& gfx = facts.amd_architecture; gfx.size() > 6 || gfx >= "gfx8")
    return "amd:" + gfx;
  if (facts.intel && facts.intel_subgroups && facts.kind == "gpu") return "intel";
  return facts.kind == "cpu" ? "generic-cpu" : "generic-gpu";
}

bool runs_on(const Target& target, const DeviceFacts& facts) {
  if (target.dialect == Dialect::cuda && !facts.cuda_ordinal) return false;
  const bool has_size =
      facts.subgroup_sizes.empty() ||
      std::ranges::count(facts.subgroup_sizes, static_cast<std::size_t>(target.subgroup_size)) > 0;
  switch (target.back_end) {
    case BackEnd::nvidia: return target.architecture <= facts.nvidia_architecture;
    case BackEnd::amd: {
      const Target own = parse_target(own_target(facts));
      return own.back_end == BackEnd::amd && own.subgroup_size == target.subgroup_size;
    }
    case BackEnd::khronos: return facts.khronos_subgroups && has_size;
    case BackEnd::intel: return facts.intel_subgroups && has_size;
    case BackEnd::portable: break;
  }
  return !target.cpu || facts.cpu;
}

std::vector<DeviceFacts> ranked_devices() {
  std::vector<DeviceFacts> all = runtime::list_devices();
  std::ranges::stable_sort(all, {}, [](const DeviceFacts& facts) {
    return std::tuple(!facts.obstacle.empty(), facts.kind != "gpu", facts.kind == "cpu",
                      facts.shares_host_memory);
  });
  return all;
}

bool matches(const DeviceFacts& facts, std::size_t index, const std::string& wanted) {
  if (wanted.find_first_not_of("0123456789") == std::string::npos) {
    return wanted == std::to_string(index);
  }
  if (wanted == "gpu" || wanted == "cpu" || wanted == "accelerator") return wanted == facts.kind;
  // PoCL's platform has no "pocl" in its name.
  const std::string part = wanted == "pocl" ? "portable computing language" : wanted;
  return lower_case(facts.name + '\n' + facts.platform).find(part) != std::string::npos;
}

DeviceFacts select_cuda_device(const std::string& wanted) {
  const std::vector<DeviceFacts> all = runtime::list_cuda_devices();
  std::vector<std::string> names;
  for (const DeviceFacts& facts : all) {
    const std::string name = fmt::format("cuda:{}", names.size());
    if (name == lower_case(wanted)) return facts;
    names.push_back(fmt::format("{} ({})", name, facts.name));
  }
  fail(ErrorCode::no_device, "no device matches '{}'; through CUDA there are: {}", wanted,
       fmt::join(names, ", "));
}

}  // namespace

Target target_for(const DeviceFacts& facts, std::string_view name) {
  Target target = parse_target(name.empty() ? own_target(facts) : std::string(name));
  if (!runs_on(target, facts)) {
    unsupported("target {} does not run on {}{}; use {}, or leave it out", target.name, facts.name,
                target.dialect == Dialect::cuda && !facts.cuda_ordinal ? " through OpenCL" : "",
                own_target(facts));
  }
  if (facts.cuda_ordinal) {
    target.dialect = Dialect::cuda;
    target.parameter_bytes = facts.parameter_bytes;
  }
  target.compute_units = facts.compute_units;
  target.max_group_size = std::min(target.max_group_size, facts.max_group_size);
  target.local_memory_bytes = std::min(target.local_memory_bytes, facts.local_memory_bytes);
  target.parameter_bytes = std::min(target.parameter_bytes, facts.parameter_bytes);
  target.loop_limit = facts.loop_limit;
  target.mesa_guards = facts.mesa;
  target.f64 = facts.f64;
  target.atomics64 = facts.atomics64 || back_end_of(target).full_featured;
  if (back_end_of(target).driver_subgroups) {
    target.required_subgroup_size = !facts.subgroup_sizes.empty();
    target.independent_subgroups = !facts.compiles_at_launch;  // PoCL's shuffles are barriers
    target.f32_atomics = facts.f32_atomics;
    target.f64_atomics = facts.f64_atomics;
  }
  return target;
}

DeviceFacts building_for(DeviceFacts facts, std::string_view target_name) {
  if (!facts.obstacle.empty()) unsupported("{} cannot run clfold: {}", facts.name, facts.obstacle);
  facts.language = language_of(target_for(facts, target_name));
  return facts;
}

DeviceInfo describe(const DeviceFacts& facts) {
  return {.id = static_cast<cl_device_id>(facts.id),
          .name = facts.name,
          .platform = facts.platform,
          .driver = facts.driver,
          .kind = facts.kind,
          .memory_bytes = facts.memory_bytes,
          .max_buffer_bytes = facts.max_buffer_bytes,
          .target = target_for(facts, ""),
          .obstacle = facts.obstacle};
}

std::vector<DeviceInfo> devices() { return transformed(ranked_devices(), describe); }

std::vector<DeviceInfo> cuda_devices() {
  try {
    return transformed(runtime::list_cuda_devices(), describe);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::driver) throw;
    return {};
  }
}

DeviceFacts select_device(std::string wanted, std::string_view target_name) {
  if (wanted.empty())
    wanted =
        environment("CLFOLD_DEVICE", lower_case(target_name).starts_with("cuda:") ? "cuda:0" : "");
  if (lower_case(wanted).starts_with("cuda:")) return select_cuda_device(wanted);
  const std::vector<DeviceFacts> all = ranked_devices();
  constexpr std::string_view for_the_cpu =
      "To run on the CPU, install PoCL. On Debian and Ubuntu: sudo apt install pocl-opencl-icd";
  if (all.empty())
    fail(ErrorCode::no_device, "no OpenCL device was found. A GPU needs its OpenCL driver. {}",
         for_the_cpu);
  std::vector<std::string> names;
  for (const DeviceFacts& facts : all) {
    if (wanted.empty() || matches(facts, names.size(), lower_case(wanted))) return facts;
    names.push_back(fmt::format("{} ({}, {})", names.size(), facts.kind, facts.name));
  }
  fail(ErrorCode::no_device, "no device matches '{}'; there are: {}{}", wanted,
       fmt::join(names, ", "), lower_case(wanted) == "cpu" ? fmt::format(". {}", for_the_cpu) : "");
}

}  // namespace clfold
