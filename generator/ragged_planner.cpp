#include "ragged_planner.hpp"

#include <algorithm>

#include "key_check.hpp"
#include "key_names.hpp"
#include "launch.hpp"
#include "nest.hpp"
#include "planner.hpp"
#include "ragged_schedules.hpp"
#include "refuse.hpp"
#include "sort_launch.hpp"
#include "states.hpp"

namespace clfold {
namespace {

/// The ranks and index_bits.
KernelConfig sized_key(KernelConfig config, Nest nest, const Pins& pins) {
  const std::int64_t steps = nest.reduced.front().extent + nest.kept.back().extent;
  nest.reduced.front().extent = nest.source_rows;
  config.index_bits = choose_index_bits(nest, pins, steps);
  choose_ranks(config, nest.kept.size(), 1, pins);
  return config;
}

/// Lays a phase out, and gives it enough splits to fill the device.
Phase laid_out(const Nest& nest, const KernelConfig& key, const Request& request) {
  Phase phase{.nest = nest, .config = key};
  const std::int64_t worthwhile = info(key.schedule).lay_out(phase, request);
  phase.groups = std::min<std::int64_t>(blocks_of(phase), 1 << 20);
  // Kernels count a split's steps in 32 bits, and a work-item's must suit its cascade.
  const std::int64_t needed =
      std::max(worthwhile / (rounds(key) ? 16384 : 1 << 20), steps_of(phase) >> 30) + 1;
  const std::int64_t wanted = std::min(worthwhile, grid_size(key, request.target) / phase.groups);
  phase.splits = std::min(std::max(wanted, needed), most_splits);
  return phase;
}

Phase main_phase_for(const Nest& nest, const KernelConfig& sized, Schedule schedule,
                     const Request& request) {
  Phase wide{.nest = nest,
             .config = ragged_key(sized, schedule, true, request.target, request.pins)};
  if (wide.config.vect_size == 1 || suits_ragged_vectors(wide))
    return laid_out(nest, wide.config, request);
  if (request.pins.vect_size) {
    refuse("vect_size {} is impossible for this problem: schedule {} needs {}; use 1",
           *request.pins.vect_size, to_string(schedule),
           info(schedule).columns ? "contiguous columns in aligned rows" : "rows of stride 1");
  }
  Phase phase =
      laid_out(nest, ragged_key(sized, schedule, false, request.target, request.pins), request);
  phase.reasons.emplace_back("single elements: the layout does not suit vector loads");
  return phase;
}

Phase plan_segments(const Nest& nest, const KernelConfig& sized, const Request& request) {
  const bool along_rows = sized.grouping == Grouping::segments &&
                          (width_of(nest) == 1 || nest.reduced.front().src_stride == 1);
  Schedule schedule = along_rows ? Schedule::segment_rows : Schedule::segment_columns;
  if (request.target.cpu)
    schedule = along_rows ? Schedule::segment_rows_cpu : Schedule::segment_columns_cpu;
  Phase phase = main_phase_for(nest, sized, request.pins.schedule.value_or(schedule), request);
  phase.reasons.emplace(phase.reasons.begin(),
                        along_rows ? "segment_rows: the segments run along the fastest axis"
                                   : "segment_columns: the rows are wide, or gathered");
  return phase;
}

Phase plan_private_bins(const Nest& nest, const KernelConfig& sized, const Request& request) {
  Phase phase = main_phase_for(nest, sized, Schedule::private_bins, request);
  phase.reasons = {"private_bins: each group's own bins fit in local memory"};
  if (private_copies(phase) > 0) return phase;
  refuse("schedule private_bins is impossible: {} bins do not fit in local memory; use bins",
         nest.kept.back().extent);
}

Phase plan_bins(const Nest& nest, const KernelConfig& sized, const Request& request) {
  const std::optional<Schedule> pin = request.pins.schedule;
  try {
    if (pin != Schedule::bins) return plan_private_bins(nest, sized, request);
  } catch (const Error&) {
    if (pin) throw;
  }
  Phase phase = main_phase_for(nest, sized, Schedule::bins, request);
  phase.reasons = {"bins: they are too many for local memory"};
  return phase;
}

void add_sort(Plan& plan, const Nest& nest, const KernelConfig& sized, const Target& target) {
  Phase phase = laid_out(nest, sorting_key(sized, target), {target, {}});
  const std::int64_t splits = phase.splits;
  for (int i = 0; i < sort_launches(phase); ++i) {
    constexpr std::array steps{"sort: groups count their keys' digits", "sort: the counts add up",
                               "sort: the rows move by their digit",
                               "sort: each bin's rows are a segment"};
    const SortStep step = sort_step(phase, i);
    phase.splits = step == SortStep::add_up ? 1 : splits;
    phase.reasons = {steps.at(static_cast<std::size_t>(step))};
    plan.phases.push_back(phase);
  }
}

}  // namespace

bool must_sort(const KernelConfig& what, const Target& target, const Pins& pins, Order order) {
  if (what.grouping != Grouping::keys) return false;
  const bool by_timing = order == Order::deterministic && rounds(what);
  const bool atomics =
      pins.schedule ? info(*pins.schedule).job == Job::bins : pins.global_acc == GlobalAcc::atomic;
  if (atomics && by_timing)
    refuse("atomics are impossible with order deterministic; leave schedule and global_acc out");
  if (atomics) return false;
  return pins.schedule || pins.global_acc || by_timing || !atomic_obstacle(what, target).empty();
}

KernelConfig ragged_key(KernelConfig config, Schedule schedule, bool vectors, const Target& target,
                        const Pins& pins) {
  const Job job = info(schedule).job;
  config.schedule = schedule;
  config.reduced_rank = 1;
  if (job == Job::segments) config.global_acc = GlobalAcc::two_pass;
  if (job == Job::bins) config.global_acc = GlobalAcc::atomic;
  if (job == Job::segments && config.grouping == Grouping::keys)
    config.segments_type = config.entries_type = config.index_bits == 32 ? Type::s32 : Type::s64;
  config.preload = schedule == Schedule::segment_columns && config.grouping != Grouping::segments;
  choose_group(config, target, pins);
  set_loads(config, {target, pins}, vectors ? info(schedule).widest_vector(config, target) : 1);
  while (!pins.full_unroll_factor && config.full_unroll_factor > 1 &&
         local_bytes(config) > target.local_memory_bytes)
    config.full_unroll_factor /= 2;
  check_key(config, target);
  return config;
}

KernelConfig finishing_key(KernelConfig config, Schedule main, const Target& target) {
  config.load = Load::states;
  config.grouping = info(main).job == Job::bins ? Grouping::keys : Grouping::segments;
  config.segments_type = config.entries_type = Type::s32;  // it reads no list
  const bool bins = config.grouping == Grouping::keys;
  return ragged_key(config, bins ? Schedule::bin_results : Schedule::segment_ends, false, target,
                    {});
}

KernelConfig sorting_key(const KernelConfig& config, const Target& target) {
  return ragged_key({.index_bits = config.index_bits,
                     .grouping = Grouping::keys,
                     .entries_type = config.entries_type},
                    Schedule::sort, false, target, {});
}

Plan plan_ragged(const Nest& nest, const KernelConfig& what, const Target& target, const Pins& pins,
                 Order order) {
  if (pins.schedule) check_pinned_job(*pins.schedule, what.grouping);
  const KernelConfig sized = sized_key(what, nest, pins);
  const bool keys = what.grouping == Grouping::keys;
  // A CPU's bins would take a pass over the source for each column.
  const bool wide_on_cpu =
      keys && target.cpu && width_of(nest) > 2 && !pins.schedule && !pins.global_acc;
  const bool sorts = must_sort(what, target, pins, order) || wide_on_cpu;
  Plan result;
  if (sorts) add_sort(result, nest, sized, target);
  Phase main = (keys && !sorts ? plan_bins : plan_segments)(nest, sized, {target, pins});
  if (pins.schedule) main.reasons.front() = "schedule: pinned";
  check_key(main.config, target);
  result.phases.push_back(main);
  if (main.splits > 1 || info(main.config.schedule).job == Job::bins) {
    Phase last = laid_out(nest, finishing_key(sized, main.config.schedule, target), {target, {}});
    const bool ends = last.config.schedule == Schedule::segment_ends;
    last.splits = ends ? main.splits : 1;
    last.reasons = {ends ? "segment_ends: some segments lie in several splits"
                         : "bin_results: the bins are complete only after the first launch"};
    result.phases.push_back(last);
  }
  result.workspace_bytes = workspace_bytes(main) + (sorts ? sort_layout(result).bytes : 0);
  return result;
}

}  // namespace clfold
