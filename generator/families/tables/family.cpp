// The tables family folds rows with unsorted keys in a fixed order, for any operator. Each split of
// the rows fills a table of its own, and a second launch folds the tables.
#include <algorithm>
#include <bit>

#include "families/ragged.hpp"

namespace clfold::tables {
namespace {

/// Each column takes a pass over the keys and the rows. Wider rows are quicker to sort.
constexpr std::int64_t most_columns = 4;

/// A GPU's group has a work-item for each bit of a word, and counts its rows in 16 bits.
constexpr int most_items = 32;
constexpr std::int64_t most_gpu_rows = 65535;

/// The unroll factor also sizes a GPU's table. A larger table leaves room for fewer groups, so each
/// needs more loads in flight. The largest table holds 4,096 sums of f32, and five of them fit in a
/// compute unit of an H100. An entry is a state, a word of peers, and a count of 16 bits.
constexpr std::array unroll_factors{4, 8, 16};
constexpr int table_bytes_a_load = 2560;
constexpr int loads_a_compute_unit = 80;

std::int64_t table_entries(const KernelConfig& config) {
  return std::int64_t{table_bytes_a_load} * config.full_unroll_factor / (state_bytes(config) + 6);
}

std::int64_t table_bytes(const KernelConfig& config) {
  return std::int64_t{table_bytes_a_load} * config.full_unroll_factor +
         config.group_size * state_bytes(config);
}

void check_items(const KernelConfig& config) {
  check_range("group_size", config.group_size, most_items, true, " for schedule tables");
}

std::vector<ScheduleRow> schedule_rows() {
  return {{.id = Schedule::tables,
           .name = "tables",
           .groupings = by(Grouping::keys),
           .columns = true,
           .local_bytes = table_bytes,
           .check = check_items,
           .blocks = column_blocks},
          for_cpus({.id = Schedule::tables_cpu,
                    .name = "tables_cpu",
                    .groupings = by(Grouping::keys),
                    .columns = true,
                    .blocks = column_blocks}),
          {.id = Schedule::table_results,
           .name = "table_results",
           .role = ScheduleRow::finishes,
           .groupings = by(Grouping::keys),
           .devices = ScheduleRow::all,
           .columns = true,
           .local_acc = ScheduleRow::power_of_two,
           .local_bytes = [](const KernelConfig& config) {
             return matrix_bytes(config) + std::int64_t{8} * config.group_size;
           }}};
}

/// Whether the pins and the operator leave a problem to this family, if its sizes suit.
bool is_wanted(const KernelConfig& what, const Request& request) {
  const Pins& pins = request.pins;
  if (pins.schedule) return info(*pins.schedule).family == info(Schedule::tables).family;
  return what.grouping == Grouping::keys && !pins.global_acc && !uses_atomic_bins(what, request);
}

KernelConfig tables_key(KernelConfig sized, int unroll_factor, Request request) {
  const Target& target = request.target;
  Pins& pins = request.pins;
  sized.schedule = pins.schedule.value_or(target.cpu ? Schedule::tables_cpu : Schedule::tables);
  sized.global_acc = GlobalAcc::two_pass;
  if (target.cpu) {
    pins.threads_per_eu = pins.threads_per_eu.value_or(2);
  } else {
    pins.group_size = pins.group_size.value_or(power_of_two(target.max_group_size, most_items));
    pins.full_unroll_factor = pins.full_unroll_factor.value_or(unroll_factor);
    pins.threads_per_eu = pins.threads_per_eu.value_or(loads_a_compute_unit / unroll_factor);
  }
  return ragged_key(sized, false, request);
}

std::int64_t share_of(const Phase& main) {
  return ceil_div(main.nest.reduced.front().extent, main.splits);
}

/// The bytes of one split's table. Its cascade's levels must agree with level_digit in table.cl.
std::size_t split_bytes(const Nest& nest, const KernelConfig& config, std::int64_t rows) {
  const auto moves = static_cast<std::uint64_t>(rows / 32);
  const std::int64_t upper_levels =
      rounds(config) ? ceil_div(static_cast<int>(std::bit_width(moves)), 4) : 0;
  const std::int64_t words = ceil_div(state_bytes(config), 4) * (1 + upper_levels) + 1;
  return workspace_part(nest, volume(nest.kept), 4 * words);
}

/// How many tables take about the memory that a sort would.
std::int64_t affordable_tables(const Nest& nest, const KernelConfig& config) {
  const std::size_t bytes = split_bytes(nest, config, nest.source_rows);
  return std::max<std::int64_t>(nest.source_rows, 1 << 20) /
         static_cast<std::int64_t>(bytes / 16 + 1);
}

Phase plan_folding(const Nest& nest, const KernelConfig& sized, const Request& request) {
  const bool cpu = request.target.cpu;
  const std::int64_t bins = nest.kept.back().extent;
  const std::int64_t rows = nest.reduced.front().extent;
  Phase phase{.nest = nest, .reasons = {"tables: each split of the rows fills its own table"}};
  if (request.pins.schedule) phase.reasons = {"schedule: pinned"};
  const bool fits = std::ranges::any_of(unroll_factors, [&](int unroll_factor) {
    phase.config = tables_key(sized, unroll_factor, request);
    return cpu || table_entries(phase.config) >= bins;
  });
  if (!fits) impossible("schedule tables is impossible: {} bins do not fit in local memory", bins);

  // A work-item makes several turns of a loop for each bin, and has half of its turns for that.
  if (cpu && request.target.loop_limit > 0 && 8 * bins > request.target.loop_limit)
    impossible("schedule tables_cpu is impossible: the driver would stop a loop over {} bins",
               bins);

  // Starting and finishing a table costs about as much as a few rows for each bin.
  const std::int64_t worthwhile = rows / std::max(cpu ? least_cpu_elements : 1024, 4 * bins);
  fill_device(phase, request, rows, std::min(worthwhile, affordable_tables(nest, phase.config)));
  if (cpu) return phase;
  if (rows > most_gpu_rows * most_splits / 2)
    impossible("schedule tables is impossible: {} rows are too many", rows);
  // Whole multiples keep every wave of groups full.
  phase.splits *= std::max<std::int64_t>(ceil_div(share_of(phase), most_gpu_rows), 1);
  phase.splits = std::min(phase.splits, most_splits);
  return phase;
}

Phase plan_results(const Phase& main, const Request& request) {
  Phase phase{.nest = main.nest,
              .config = finishing_key(main.config, Schedule::table_results, request),
              .reasons = {"table_results: the tables are complete only after the first launch"}};
  const int items = phase.config.group_size;
  const int width = power_of_two(volume(phase.nest.kept) / request.target.compute_units, items);
  phase.config.local_acc = std::min(items / width, power_of_two(main.splits, items));
  phase.block_outputs =
      items == 1 ? ceil_div(least_cpu_elements, main.splits) : items / phase.config.local_acc;
  fill_device(phase, request, main.splits, 1);
  phase.splits = 1;
  return phase;
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const Phase main = plan_folding(nest, sized_key(what, nest, request), request);
  const auto each = static_cast<std::int64_t>(split_bytes(nest, main.config, share_of(main)));
  return {{main, plan_results(main, request)},
          workspace_part(nest, main.splits, std::max<std::int64_t>(each, 1))};
}

bool takes(const Nest& nest, const KernelConfig& what, const Request& request) {
  if (!is_wanted(what, request)) return false;
  if (request.pins.schedule) return true;
  // The device's compute units have no say, so one bundle serves every device of a target.
  return columns_of(nest) <= most_columns && affordable_tables(nest, what) > 0 &&
         if_possible([&] { plan(nest, what, request); });
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  if (!is_wanted(what, request)) return;
  for (const KernelConfig& sized : sized_keys(what, bounds, request)) {
    for (const int unroll_factor : unroll_factors) {
      if_possible([&] {
        const KernelConfig main = tables_key(sized, unroll_factor, request);
        keys.add(main);
        keys.add(finishing_key(main, Schedule::table_results, request));
      });
    }
  }
}

void check(const KernelConfig& config) {
  check_ragged(config, GlobalAcc::two_pass);
  check_range("vect_size", config.vect_size, 1, false, " for keys");
}

void launch_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                   Struct& launch) {
  const Phase& main = plan.phases.front();
  const std::int64_t outputs = volume(phase.nest.kept);
  launch.indices({{"bins", phase.nest.kept.back().extent}, {"outputs", outputs}});
  launch.indices({{"tables", main.splits}, {"share", share_of(main)}}, "and the rows of each");
  const bool finishes = phase.config.schedule == Schedule::table_results;
  add_ragged_fields(launch, phase, finishes ? outputs : columns_of(phase.nest));
  add_result_fields(launch, plan, phase, parameters);
  add_missing_key(launch, phase, parameters);
}

std::vector<Argument> arguments(const Plan& plan, const Phase& phase) {
  return ragged_arguments(plan, phase, callers_lists(phase.config));
}

std::string write(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  start_ragged(writer, list_constants(config).define("TABLE_ENTRIES", table_entries(config)));
  writer.add_all({"tables/table.cl", fmt::format("tables/{}.cl", to_string(config.schedule))});
  return finish_ragged(writer);
}

}  // namespace

extern constexpr Family family{.schedules = schedule_rows,
                               .takes = takes,
                               .plan = plan,
                               .list_keys = list_keys,
                               .check = check,
                               .needs_zeros = false,
                               .arguments = arguments,
                               .launch = launch_fields,
                               .write = write};

}  // namespace clfold::tables
