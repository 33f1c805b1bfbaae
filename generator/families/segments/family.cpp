// The segments family's table of schedules, and its planner.
#include <algorithm>

#include "families/segments/segments.hpp"
#include "families/sort.hpp"
#include "transformed.hpp"

namespace clfold::segments {

extern const SegmentSchedule segment_rows_schedule, segment_columns_schedule,
    segment_rows_cpu_schedule, segment_columns_cpu_schedule;

namespace {

constexpr std::array segment_table{&segment_rows_schedule, &segment_columns_schedule,
                                   &segment_rows_cpu_schedule, &segment_columns_cpu_schedule};

constexpr ScheduleRow ends_row{.id = Schedule::segment_ends,
                               .name = "segment_ends",
                               .role = ScheduleRow::finishes,
                               .groupings = by(Grouping::segments),
                               .devices = ScheduleRow::all,
                               .columns = true,
                               .group_size = &Policy::segment_rows_group_size,
                               .local_bytes = matrix_bytes,
                               .blocks = column_blocks};

std::vector<ScheduleRow> schedule_rows() {
  std::vector<ScheduleRow> all = transformed(segment_table, &SegmentSchedule::row);
  all.insert(all.end(), {ends_row, sort_row});
  return all;
}

/// The pinned schedule, or else the target's own for rows or for columns.
const SegmentSchedule& schedule_for(bool columns, const Request& request) {
  return **std::ranges::find_if(segment_table, [&](const SegmentSchedule* each) {
    if (request.pins.schedule) return each->row.id == request.pins.schedule;
    return each->row.runs_on(request.target) && each->row.columns == columns;
  });
}

KernelConfig segments_key(KernelConfig sized, const ScheduleRow& schedule, bool vectors,
                          const Request& request) {
  sized.schedule = schedule.id;
  sized.global_acc = GlobalAcc::two_pass;
  sized.preload = schedule.preloads && sized.grouping != Grouping::segments;
  return ragged_key(with_segment_lists(sized), vectors, request);
}

Phase plan_folding(const Nest& nest, const KernelConfig& sized, const Request& request) {
  const bool along_rows = sized.grouping == Grouping::segments &&
                          (columns_of(nest) == 1 || nest.reduced.front().src_stride == 1);
  const SegmentSchedule& schedule = schedule_for(!along_rows, request);
  Phase phase{.nest = nest,
              .config = segments_key(sized, schedule.row, true, request),
              .reasons = {along_rows ? "segment_rows: the segments run along the fastest axis"
                                     : "segment_columns: the rows are wide, or gathered"}};
  if (request.pins.schedule) phase.reasons = {"schedule: pinned"};
  if (phase.config.vect_size > 1 && !schedule.suits_vectors(phase)) {
    if (request.pins.vect_size) {
      impossible("vect_size {} is impossible for this problem: schedule {} needs {}; use 1",
                 *request.pins.vect_size, schedule.row.name,
                 schedule.row.columns ? "contiguous columns in aligned rows" : "rows of stride 1");
    }
    phase.config = segments_key(sized, schedule.row, false, request);
    phase.reasons.emplace_back("single elements: the layout does not suit vector loads");
  }
  const std::int64_t worthwhile = schedule.lay_out(phase, request);
  fill_device(phase, request, path_steps(nest), worthwhile);
  check_choices(phase.config, request.target);
  return phase;
}

Phase plan_ends(const Phase& main, const Request& request) {
  Phase phase{.nest = main.nest,
              .config = finishing_key(main.config, Schedule::segment_ends, request),
              .reasons = {"segment_ends: some segments lie in several splits"}};
  phase.block_outputs = std::min<std::int64_t>(columns_of(phase.nest),
                                               request.target.cpu ? 1024 : phase.config.group_size);
  fill_device(phase, request, main.splits, 1);
  phase.splits = main.splits;
  return phase;
}

/// The bytes at the start of the workspace, in which splits leave the segments that they share.
std::size_t loose_ends_bytes(const Phase& main) {
  constexpr std::int64_t head_bytes = 24;
  if (main.splits == 1) return 0;
  return static_cast<std::size_t>(main.splits * head_bytes) +
         workspace_part(main.nest, columns_of(main.nest),
                        2 * main.splits * state_bytes(main.config));
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const KernelConfig sized = sized_key(what, nest, request);
  const bool sorts = what.grouping == Grouping::keys;
  const Phase main = plan_folding(nest, sized, request);
  Plan result{sorts ? plan_sort(nest, sized, request) : std::vector<Phase>()};
  result.phases.push_back(main);
  if (main.splits > 1) result.phases.push_back(plan_ends(main, request));
  result.workspace_bytes =
      loose_ends_bytes(main) + (sorts ? sort_workspace_bytes(result.phases.front()) : 0);
  return result;
}

void list_like(const KernelConfig& main, std::size_t /*kept_rank*/, const Request& request,
               KeyList& keys) {
  keys.add(main);
  keys.add(finishing_key(main, Schedule::segment_ends, request));
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  if (!has_lists(what.grouping) || uses_atomic_bins(what, request)) return;
  for (const SegmentSchedule* schedule : segment_table) {
    const ScheduleRow& row = schedule->row;
    if (request.pins.schedule.value_or(row.id) != row.id) continue;
    for (const KernelConfig& sized : sized_keys(what, bounds, request)) {
      const bool one_column = sized.kept_rank == 1 && row.columns;
      if (one_column && what.grouping == Grouping::segments && !request.pins.schedule) continue;
      for (const bool vectors : {!one_column, false}) {
        if_possible([&] {
          list_like(segments_key(sized, row, vectors, request), 0, request, keys);
          if (what.grouping == Grouping::keys) keys.add(sorting_key(sized, request));
        });
      }
    }
  }
}

std::vector<Argument> arguments(const Plan& plan, const Phase& phase) {
  if (phase.config.schedule == Schedule::sort) return sort_arguments(plan, phase);
  return ragged_arguments(plan, phase, segment_lists(plan, phase));
}

void launch_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                   Struct& launch) {
  if (phase.config.schedule == Schedule::sort) return sort_fields(plan, phase, parameters, launch);
  launch.indices({{"segments", phase.nest.kept.back().extent}});
  add_ragged_fields(launch, phase, columns_of(phase.nest));
  add_result_fields(launch, plan, phase, parameters);
}

std::string write(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  if (config.schedule == Schedule::sort) return write_sort(writer);
  start_ragged(writer, list_constants(config).define(
                           "WEIGHTS", std::ssize(config.src_types) - (config.masked ? 2 : 1)));
  writer.add(config.weighted ? "segments/weighted.cl" : "segments/unweighted.cl");
  writer.add_all({"segments/path.cl", "segments/loose_ends.cl",
                  config.grouping == Grouping::segments ? "segments/rows_in_order.cl"
                                                        : "segments/rows_gathered.cl",
                  config.preload ? "segments/preload.cl" : "segments/no_preload.cl"});
  const bool cpu = info(config.schedule).devices == ScheduleRow::cpus;
  if (cpu) writer.add_cpu_layer();
  writer.add(fmt::format("segments/{}.cl", to_string(config.schedule)));
  if (cpu) writer.add("segments/walk_cpu.cl");
  return finish_ragged(writer);
}

}  // namespace

extern constexpr Family family{
    .schedules = schedule_rows,
    .takes = [](const Nest&, const KernelConfig& what,
                const Request&) { return has_lists(what.grouping); },
    .plan = plan,
    .list_keys = list_keys,
    .list_like = list_like,
    .check = [](const KernelConfig& config) { check_ragged(config, GlobalAcc::two_pass); },
    .needs_zeros = false,
    .arguments = arguments,
    .launch = launch_fields,
    .write = write};

}  // namespace clfold::segments
