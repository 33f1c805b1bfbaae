#include "tuning/tuned_pins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "environment.hpp"
#include "plan/candidates.hpp"
#include "plan/key_names.hpp"
#include "plan/nest.hpp"
#include "plan/planner.hpp"
#include "refuse.hpp"
#include "strings.hpp"

namespace clfold {
namespace {

/// Equal for the same operators, types and options, whatever the layout.
std::string computation_class(const CheckedDesc& problem) {
  const KernelConfig what = computation(problem, Target());
  return fmt::format("{} {}", std::hash<KernelConfig>()(what), to_string(problem.desc.order));
}

std::string axes_class(const std::vector<NestAxis>& axes) {
  const auto octave = [](std::int64_t n) { return std::bit_width(static_cast<std::uint64_t>(n)); };
  return fmt::format(" {} {} {} {}", axes.size(), std::min<std::int64_t>(axes[0].src_stride, 2),
                     octave(axes[0].extent), octave(volume(axes)));
}

/// Nobody asked for the default file, so it may neither change deterministic bits nor fail a call.
Tuning default_tuning(const CacheOptions& cache, Log& log) {
  std::filesystem::path file;
  try {
    const CacheFolder folder(cache);
    if (folder.max_bytes() > 0) file = folder.tuning_file();
    if (std::error_code absent; !std::filesystem::exists(file, absent)) return {};
    Tuning tuning = Tuning::from_file(file);
    std::erase_if(tuning.entries,
                  [](const TuningEntry& entry) { return entry.problem.desc.order != Order::any; });
    return tuning;
  } catch (const Error& error) {
    // The BinaryStore has already warned if there is no cache folder at all.
    if (!file.empty()) log.warn("the tuning is not used: {}", error.what());
    return {};
  }
}

}  // namespace

std::string name_of(const Problem& problem) {
  if (problem.name.empty() && problem.program) return problem.program->file;
  return problem.name.empty() ? to_json(problem) : problem.name;
}

std::string shape_class(const CheckedDesc& problem) {
  if (!problem.has_results()) return "empty";
  const Nest nest = make_nest(problem);
  const auto lanes = static_cast<std::int64_t>(16 / size_of(problem.desc.input(nest.lead).type));
  bool aligned = nest.src_offset() % lanes == 0;
  for (const auto* axes : {&nest.kept, &nest.reduced}) {
    for (const NestAxis& axis : *axes)
      aligned = aligned && (axis.src_stride == 1 ? axis.extent : axis.src_stride) % lanes == 0;
  }
  return fmt::format("{} {} {}{}{} {}", computation_class(problem),
                     faster(nest.reduced[0], nest.kept[0]), aligned, axes_class(nest.kept),
                     axes_class(nest.reduced),
                     std::bit_width(static_cast<std::uint64_t>(nest.source_rows)));
}

void Tuning::merge(const Tuning& newer) {
  const auto slot = [](const TuningEntry& entry) {
    return std::tuple(entry.device, entry.target, shape_class(check(entry.problem.desc)));
  };
  std::vector<TuningEntry> all = entries;
  all.insert(all.end(), newer.entries.begin(), newer.entries.end());
  std::map<decltype(slot({})), std::size_t> places;
  std::vector<TuningEntry> merged;
  for (TuningEntry& entry : all) {
    const std::size_t place = places.emplace(slot(entry), merged.size()).first->second;
    merged.resize(places.size());
    merged[place] = std::move(entry);
  }
  entries = std::move(merged);
}

std::optional<Tuning> chosen_tuning(const std::optional<Tuning>& given) {
  const std::string named = environment("CLFOLD_TUNING");
  if (given || named.empty()) return given;
  if (named == "none") return Tuning();
  return within("CLFOLD_TUNING", [&] { return Tuning::from_file(named); });
}

TunedPins engine_tuning(const EngineOptions& options, const BinaryStore& binaries,
                        const DeviceInfo& device, Log& log) {
  const Target& target = binaries.target;
  if (const std::optional<Tuning> chosen = chosen_tuning(options.tuning)) {
    TunedPins tuned(*chosen, device, target);
    if (!chosen->entries.empty() && tuned.tuning().entries.empty())
      log.warn("the tuning has no entry for the device '{}' with target {}", device.name,
               target.name);
    return tuned;
  }
  // The default file could ask for a kernel that is not precompiled.
  if (binaries.bundles().empty() && binaries.jit)
    return {default_tuning(options.cache, log), device, target};
  Tuning all;
  for (const Bundle& bundle : binaries.bundles()) all.merge(bundle.tuning());
  return {all, device, target};
}

std::vector<TuningEntry> entries_for(const Tuning& tuning, const Problem& problem,
                                     const Target& target) {
  if (tuning.entries.empty() || problem.program || !problem.pins.fields().empty()) return {};
  const auto class_of = has_any_extent(problem.desc) ? computation_class : shape_class;
  const std::string wanted = class_of(check(at_smallest_size(problem.desc)));
  std::vector<TuningEntry> found;
  for (const TuningEntry& entry : tuning.entries) {
    if (entry.target == target.name && class_of(check(entry.problem.desc)) == wanted &&
        if_possible(
            [&] { candidates({.desc = problem.desc, .pins = entry.problem.pins}, target); })) {
      found.push_back(entry);
    }
  }
  return found;
}

TunedPins::TunedPins(Tuning tuning, const DeviceInfo& device, const Target& target)
    : tuning_(std::move(tuning)) {
  // Some drivers pad a device's name with spaces, which a file drops.
  const auto bare = [](const std::string& name) { return replace_all(name, " ", ""); };
  std::erase_if(tuning_.entries, [&](const TuningEntry& entry) {
    return bare(entry.device) != bare(device.name) || entry.target != target.name;
  });
  for (const TuningEntry& entry : tuning_.entries)
    by_class_[shape_class(check(entry.problem.desc))] = entry.problem.pins;
}

Pins TunedPins::find(const CheckedDesc& problem, const Pins& pins, const Target& target) const {
  if (by_class_.empty() || !pins.fields().empty()) return pins;
  const auto found = by_class_.find(shape_class(problem));
  return found != by_class_.end() && if_possible([&] { plan(problem, target, found->second); })
             ? found->second
             : pins;
}

}  // namespace clfold
