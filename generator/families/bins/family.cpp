// The bins family folds rows with unsorted keys by atomics: into the workspace, or first into a
// group's own bins in local memory. A second launch writes the results.
#include <algorithm>

#include "families/ragged.hpp"
#include "operators/operators.hpp"
#include "plan/key_names.hpp"
#include "tensors/types.hpp"

namespace clfold::bins {
namespace {

/// Whether a bin has two cells for each field, as in bins/two_cells_a_field.cl.
bool has_two_cells(const KernelConfig& config) {
  return config.secondary_alg == SecondaryAlg::sum && field_type(config) == Type::f64;
}

std::int64_t bin_cells(const KernelConfig& config) {
  return field_count(config) * (has_two_cells(config) ? 2 : 1) + (uses_count(config) ? 1 : 0);
}

/// The cells that a group has in local memory.
std::int64_t private_cells(const KernelConfig& config) {
  return config.group_size == 1 ? 4000 : 16 * config.group_size;
}

/// How many times the bins of a block fit in local memory: a power of two, or 0.
std::int64_t private_copies(const Phase& phase) {
  const std::int64_t copies = private_cells(phase.config) / bin_cells(phase.config) /
                              phase.block_outputs / phase.nest.kept.back().extent;
  return copies == 0 ? 0 : power_of_two(copies, phase.config.local_acc);
}

std::int64_t bins_bytes(const KernelConfig& config) {
  return matrix_bytes(config) +
         (config.schedule == Schedule::private_bins ? 8 * private_cells(config) : 0);
}

constexpr ScheduleRow folding_row(Schedule id, std::string_view name) {
  return {.id = id,
          .name = name,
          .groupings = by(Grouping::keys),
          .devices = ScheduleRow::all,
          .columns = true,
          .local_acc = ScheduleRow::power_of_two,
          .leaves_states = true,
          .local_bytes = bins_bytes,
          .blocks = column_blocks};
}

std::vector<ScheduleRow> schedule_rows() {
  return {folding_row(Schedule::bins, "bins"),
          folding_row(Schedule::private_bins, "private_bins"),
          {.id = Schedule::bin_results,
           .name = "bin_results",
           .role = ScheduleRow::finishes,
           .groupings = by(Grouping::keys),
           .devices = ScheduleRow::all,
           .columns = true}};
}

KernelConfig bins_key(KernelConfig sized, Schedule schedule, const Request& request) {
  sized.schedule = schedule;
  sized.global_acc = GlobalAcc::atomic;
  return ragged_key(sized, false, request);
}

Phase plan_folding(const Nest& nest, const KernelConfig& sized, Schedule schedule,
                   const Request& request) {
  Phase phase{.nest = nest,
              .config = bins_key(sized, schedule, request),
              .reasons = {"bins: they are too many for local memory"}};
  const KernelConfig& config = phase.config;
  const std::int64_t bins = nest.kept.back().extent;
  lay_out_lines(phase, request);
  std::int64_t least_rows = request.target.cpu
                                ? least_cpu_elements
                                : least_rounds * config.local_acc * config.full_unroll_factor;
  if (schedule == Schedule::private_bins) {
    if (private_copies(phase) == 0)
      impossible(
          "schedule private_bins is impossible: {} bins do not fit in local memory; use bins",
          bins);
    // A group adds each of its own bins to a shared bin, so it should take more rows than bins.
    least_rows = std::max(least_rows, 4 * bins);
    phase.reasons = {"private_bins: each group's own bins fit in local memory"};
  }
  if (request.pins.schedule) phase.reasons = {"schedule: pinned"};
  const std::int64_t rows = nest.reduced.front().extent;
  fill_device(phase, request, rows, rows / least_rows);
  return phase;
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const KernelConfig sized = sized_key(what, nest, request);
  Phase main;
  const auto fold_by = [&](Schedule schedule) {
    main = plan_folding(nest, sized, schedule, request);
  };
  if (request.pins.schedule || !if_possible([&] { fold_by(Schedule::private_bins); }))
    fold_by(request.pins.schedule.value_or(Schedule::bins));
  check_choices(main.config, request.target);

  Phase last{.nest = nest,
             .config = finishing_key(main.config, Schedule::bin_results, request),
             .reasons = {"bin_results: the bins are complete only after the first launch"}};
  last.block_outputs = request.target.cpu ? least_cpu_elements : last.config.group_size;
  fill_device(last, request, 0, 1);
  return {{main, last}, workspace_part(nest, volume(nest.kept), 8 * bin_cells(main.config))};
}

bool takes(const Nest& /*nest*/, const KernelConfig& what, const Request& request) {
  return uses_atomic_bins(what, request);
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  if (!uses_atomic_bins(what, request)) return;
  for (const Schedule schedule : {Schedule::bins, Schedule::private_bins}) {
    if (request.pins.schedule.value_or(schedule) != schedule) continue;
    for (const KernelConfig& sized : sized_keys(what, bounds, request)) {
      if_possible([&] {
        const KernelConfig main = bins_key(sized, schedule, request);
        keys.add(main);
        keys.add(finishing_key(main, Schedule::bin_results, request));
      });
    }
  }
}

void launch_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                   Struct& launch) {
  launch.indices({{"bins", phase.nest.kept.back().extent}});
  if (phase.config.schedule == Schedule::private_bins)
    launch.indices({{"copies", private_copies(phase)}}, "of each private bin");
  // In the second launch, every output is a column.
  const bool finishes = phase.config.schedule == Schedule::bin_results;
  add_ragged_fields(launch, phase, finishes ? volume(phase.nest.kept) : columns_of(phase.nest));
  add_result_fields(launch, plan, phase, parameters);
  add_missing_key(launch, phase, parameters);
}

std::vector<Argument> arguments(const Plan& plan, const Phase& phase) {
  return ragged_arguments(plan, phase, callers_lists(phase.config));
}

std::string write(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  start_ragged(writer, list_constants(config).define("PRIVATE_CELLS", private_cells(config)));
  Files files =
      back_end_files(writer.target, {fmt::format("private_{}_{}", to_string(config.secondary_alg),
                                                 is_float(field_type(config)) ? "f64" : "u64")});
  files.insert(files.end(),
               {"bins/private_cell.cl",
                has_two_cells(config) ? "bins/two_cells_a_field.cl" : "bins/one_cell_a_field.cl",
                "bins/bin.cl"});
  writer.add_with_cells(files,
                        {"bin_t", "BIN_CELLS", "add_to_bin", "add_to_private_bin", "bin_of"});
  writer.add(config.schedule == Schedule::private_bins ? "bins/private.cl" : "bins/shared.cl");
  writer.add(config.schedule == Schedule::bin_results ? "bins/bin_results.cl" : "bins/bins.cl");
  return finish_ragged(writer);
}

}  // namespace

extern constexpr Family family{
    .schedules = schedule_rows,
    .takes = takes,
    .plan = plan,
    .list_keys = list_keys,
    .check = [](const KernelConfig& config) { check_ragged(config, GlobalAcc::atomic); },
    .arguments = arguments,
    .launch = launch_fields,
    .write = write};

}  // namespace clfold::bins
