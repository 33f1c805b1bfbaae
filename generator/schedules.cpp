#include "schedules.hpp"

#include <array>

#include "defaults.hpp"
#include "key_names.hpp"
#include "nest.hpp"
#include "ragged_schedules.hpp"
#include "stacked_runs.hpp"
#include "states.hpp"
#include "table.hpp"
#include "types.hpp"

namespace clfold {
namespace {

std::int64_t rows_bytes(const KernelConfig& config) {
  return config.group_size / config.subgroup_size * state_bytes(config) +
         std::int64_t{4} * config.group_size;
}

std::int64_t short_rows_bytes(const KernelConfig& config) {
  if (sources_of(config) > 1) return 0;
  return (std::int64_t{config.full_unroll_factor} * config.group_size + 2) * config.vect_size *
         element_bytes(config);
}

std::int64_t matrix_bytes(const KernelConfig& config, int states) {
  return state_bytes(config) * (states + states / 16);
}

std::int64_t columns_bytes(const KernelConfig& config) {
  return matrix_bytes(config, config.group_size * config.vect_size);
}

std::int64_t no_bytes(const KernelConfig& /*config*/) { return 0; }

bool pins_allow_staging(const Phase& phase, const Target& target, const Pins& pins) {
  KernelConfig config = phase.config;
  config.group_size = usual_group_size(Schedule::short_rows, target);
  config.vect_size = 16 / element_bytes(config);
  config.local_acc = 1;
  apply_pins(pins, config);
  // The pins are not checked yet, so they may be anything.
  if (std::min(config.group_size, config.vect_size) < 1 || config.group_size > 1024 ||
      config.vect_size > 16)
    return false;
  const int loads = pins.full_unroll_factor.value_or(unroll_short_rows(config, target).full);
  const double staged = 1.0 * config.group_size * config.vect_size * loads;
  const bool row_fits = staged >= static_cast<double>(phase.nest.reduced[0].extent);
  const bool stage_fits =
      staged * element_bytes(config) + 128 <= static_cast<double>(target.local_memory_bytes);
  return config.local_acc == 1 && config.global_acc == GlobalAcc::none && row_fits && stage_fits;
}

constexpr std::array<ScheduleRow, 17> table{{
    {"rows", false, false, max_rank, true, "VECT_SIZE", widest_gpu_vector, unroll_rows,
     lay_out_rows, walk_vectors, rows_bytes},
    {"short_rows", false, false, 4, false, "TAIL_UNROLL", widest_gpu_vector, unroll_short_rows,
     lay_out_short_rows, walk_stacks, short_rows_bytes},
    {"columns", false, true, max_rank, true, "FULL_UNROLL", widest_column_vector, unroll_columns,
     lay_out_columns, walk_stacks, columns_bytes},
    {"short_columns", false, true, 4, false, "FULL_UNROLL", short_columns_at_once,
     unroll_short_columns, lay_out_short_columns, walk_stacks, no_bytes},
    {"rows_cpu", true, false, max_rank, true, "FULL_UNROLL", widest_cpu_vector, unroll_cpu,
     lay_out_rows_cpu, walk_stacks, no_bytes},
    {"short_rows_cpu", true, false, 4, false, "FULL_UNROLL", widest_cpu_vector, unroll_cpu,
     lay_out_short_rows_cpu, walk_stacks, no_bytes},
    {"columns_cpu", true, true, max_rank, true, "FULL_UNROLL", widest_cpu_vector, unroll_cpu,
     lay_out_columns_cpu, walk_stacks, no_bytes},
    {"segment_rows", false, false, max_rank, false, "(FULL_UNROLL * VECT_SIZE)",
     widest_segment_row_vector, unroll_segment_rows, lay_out_segment_rows, walk_stacks,
     segment_rows_bytes, Job::segments},
    {"segment_columns", false, true, max_rank, false, "FULL_UNROLL", widest_segment_column_vector,
     unroll_ragged, lay_out_segment_columns, walk_stacks, segment_columns_bytes, Job::segments},
    {"segment_rows_cpu", true, false, max_rank, false, "FULL_UNROLL", widest_cpu_vector, unroll_cpu,
     lay_out_segments_cpu, walk_stacks, no_bytes, Job::segments},
    {"segment_columns_cpu", true, true, max_rank, false, "FULL_UNROLL", widest_cpu_vector,
     unroll_cpu, lay_out_segments_cpu, walk_stacks, no_bytes, Job::segments},
    {"bins", false, true, max_rank, false, "1", no_vector, unroll_ragged, lay_out_bins, walk_stacks,
     bins_bytes, Job::bins},
    {"private_bins", false, true, max_rank, false, "1", no_vector, unroll_ragged, lay_out_bins,
     walk_stacks, bins_bytes, Job::bins},
    {"segment_ends", false, true, max_rank, false, "1", no_vector, unroll_ragged,
     lay_out_segment_ends, walk_stacks, columns_bytes, Job::helper},
    {"bin_results", false, true, max_rank, false, "1", no_vector, unroll_ragged,
     lay_out_bin_results, walk_stacks, no_bytes, Job::helper},
    {"sort", false, true, max_rank, false, "1", no_vector, unroll_ragged, lay_out_sort, walk_stacks,
     sort_bytes, Job::helper},
    {"records", false, true, max_rank, false, "1", no_vector, unroll_ragged, nullptr, walk_stacks,
     no_bytes, Job::records},
}};

}  // namespace

std::span<const ScheduleRow> schedules() { return table; }
const ScheduleRow& info(Schedule schedule) { return row_of(table, schedule, "schedule"); }

int element_bytes(const KernelConfig& config) {
  int bytes = 1;
  for (const Type type : config.src_types) bytes = std::max(bytes, info(type).size);
  return bytes;
}

std::size_t sources_of(const KernelConfig& config) {
  return config.load == Load::states ? 1 : config.src_types.size();
}

int usual_group_size(Schedule schedule, const Target& target) {
  int most = group_sizes[0];
  if (schedule == Schedule::short_rows) most = defaults_for(target).short_rows_group_size;
  if (schedule == Schedule::segment_rows || schedule == Schedule::segment_ends) most = 128;
  for (const int size : group_sizes) {
    if (size <= std::min(most, target.max_group_size)) return size;
  }
  return 1;
}

int usual_threads_per_eu(Schedule schedule, const Target& target) {
  if (target.cpu) return 16;
  // Segments want one wave, since every group starts with a search. On an H100, bags of 64 f32 take
  // 107 us with the 24 sub-groups that registers allow, and 121 us with 32.
  if (schedule == Schedule::segment_columns) return 24;
  return schedule == Schedule::columns ? defaults_for(target).column_threads_per_eu : 32;
}

double occupancy(std::int64_t groups, std::int64_t grid) {
  return static_cast<double>(groups) / static_cast<double>(ceil_div(groups, grid) * grid);
}

std::int64_t grid_size(const KernelConfig& config, const Target& target) {
  const std::int64_t work_items =
      std::int64_t{target.compute_units} * config.threads_per_eu * config.subgroup_size;
  return std::max<std::int64_t>(work_items / config.group_size, 1);
}

std::int64_t local_bytes(const KernelConfig& config) {
  constexpr std::int64_t flags_and_padding = 64;
  return info(config.schedule).local_bytes(config) + flags_and_padding +
         (info(config.schedule).splits ? matrix_bytes(config, config.group_size) : 0);
}

std::pair<Schedule, std::string_view> choose_schedule(const Phase& phase, const Target& target,
                                                      const Pins& pins) {
  if (pins.schedule) return {*pins.schedule, "schedule: pinned"};
  const Nest& nest = phase.nest;
  if (phase.config.load == Load::states) {
    return {target.cpu ? Schedule::columns_cpu : Schedule::columns,
            "columns: the stored states form a row for each split"};
  }
  const bool stages =
      !target.cpu && suits_short_rows(phase) && pins_allow_staging(phase, target, pins);
  if (stages && nest.reduced.front().extent == 1 && nest.kept.front().extent > 1)
    return {Schedule::short_rows, "short_rows: each row is one element"};
  if (nest.kept.front().extent > 1 && !faster(nest.reduced.front(), nest.kept.front())) {
    const bool alone = pins.local_acc.value_or(1) == 1 &&
                       pins.global_acc.value_or(GlobalAcc::none) == GlobalAcc::none;
    if (!target.cpu && alone && suits_short_columns(phase, target)) {
      return {Schedule::short_columns,
              "short_columns: many short columns, in rows that do not suit vectors"};
    }
    return {target.cpu ? Schedule::columns_cpu : Schedule::columns,
            "columns: the fastest axis is kept"};
  }
  if (target.cpu && suits_short_rows_cpu(phase) &&
      pins.global_acc.value_or(GlobalAcc::none) == GlobalAcc::none)
    return {Schedule::short_rows_cpu, "short_rows: rows are too short to fill vectors of states"};
  if (target.cpu) return {Schedule::rows_cpu, "rows: the fastest axis is reduced"};
  if (stages)
    return {Schedule::short_rows, "short_rows: rows are too short or odd to read one by one"};
  if (suits_stacked_runs(phase, target, pins))
    return {Schedule::columns, "columns: the fastest axis is short, and the next is kept"};
  return {Schedule::rows, "rows: the fastest axis is reduced"};
}

Walk walk_stacks(const Phase& phase) {
  const std::int64_t extent = phase.nest.reduced.front().extent;
  if (extent == 0) return {};
  return {.stride = phase.stacked_rows,
          .run_positions = extent / phase.stacked_rows,
          .runs = volume(phase.nest.reduced) / extent,
          .edge = extent % phase.stacked_rows * phase.nest.kept.front().extent};
}

bool can_stack_rows(const Phase& phase) {
  const NestAxis& columns = phase.nest.kept.front();
  const NestAxis& rows = phase.nest.reduced.front();
  const std::size_t sources = sources_of(phase.config);
  return rows.src_stride == columns.extent && moves_together(columns, sources) &&
         moves_together(rows, sources);
}

void set_loads(KernelConfig& config, const Request& request, int vect_size) {
  const Pins& pins = request.pins;
  config.vect_size = pins.vect_size.value_or(vect_size);
  const Unroll unroll = info(config.schedule).unroll(config, request.target);
  config.full_unroll_factor = pins.full_unroll_factor.value_or(unroll.full);
  config.tail_unroll_factor = pins.tail_unroll_factor.value_or(unroll.tail);
}

void choose_loads(Phase& phase, const Request& request, bool worthwhile, bool possible,
                  std::string_view needs) {
  const Pins& pins = request.pins;
  KernelConfig& config = phase.config;
  if (pins.vect_size.value_or(1) > 1 && !possible) {
    refuse("vect_size {} is impossible for this problem: schedule {} needs {}; use 1",
           *pins.vect_size, to_string(config.schedule), needs);
  }
  const int widest = info(config.schedule).widest_vector(config, request.target);
  set_loads(config, request, possible && worthwhile ? widest : 1);
  if (!pins.vect_size && config.vect_size == 1) {
    phase.reasons.emplace_back("single elements: the layout does not suit vector loads");
  }
}

}  // namespace clfold
