// The dense schedules of a CPU, whose groups are one work-item each.
#include <algorithm>

#include "families/dense/dense.hpp"

namespace clfold::dense {
namespace {

/// The outputs for one work-item: an even share, but enough to be worth waking a thread for.
std::int64_t share_of_outputs(const Phase& phase, const Request& request) {
  const std::int64_t outputs = volume(phase.nest.kept);
  const std::int64_t count = std::max<std::int64_t>(volume(phase.nest.reduced), 1);
  const std::int64_t even_share = ceil_div(outputs, grid_size(phase.config, request.target));
  return std::min(std::max(even_share, least_cpu_elements / count), outputs);
}

/// Whether vectors can be taken along an axis. Several inputs are copied, so any strides will do.
bool fills_lanes(const Phase& phase, const NestAxis& axis) {
  return axis.src_stride == 1 || sources_of(phase.config) > 1;
}

constexpr std::int64_t most_shared_columns = 64;
constexpr std::int64_t cached_rows = 4096;

/// A few columns of inputs that broadcast, as in a sum of outer products, would leave most lanes
/// idle. The lanes then run down the rows instead.
bool is_too_narrow(const Phase& phase) {
  const Nest& nest = phase.nest;
  return sources_of(phase.config) > 1 && !can_stack_rows(phase) &&
         nest.kept[0].extent < cpu_lanes && nest.reduced[0].extent >= std::int64_t{8} * cpu_lanes;
}

std::string_view suits_columns_cpu(const Phase& phase, const Request& /*request*/) {
  return keeps_fastest(phase.nest) && !is_too_narrow(phase) ? "columns: the fastest axis is kept"
                                                            : "";
}

std::string_view suits_rows_cpu(const Phase& phase, const Request& request) {
  return keeps_fastest(phase.nest) ? "rows: the columns are too few to fill vectors"
                                   : always_suits_rows(phase, request);
}

/// The fastest axis is kept, and rows stream past a strip of states in the cache.
std::int64_t lay_out_columns_cpu(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& columns = phase.nest.kept.front();
  const NestAxis& rows = phase.nest.reduced.front();
  choose_reading(phase, request, true, fills_lanes(phase, columns), "a kept axis of stride 1");

  constexpr std::int64_t least_width = 128;  // eight vectors, over which a row's overhead spreads
  // A block must hold all the columns of stacked rows, which a loop limit may not allow.
  if (config.vect_size > 1 && columns.src_stride == 1 && can_stack_rows(phase) &&
      request.target.loop_limit == 0 && !is_invariant(config, request)) {
    const auto can_stack = [&](std::int64_t stack) {
      return rows.extent >= stack * config.full_unroll_factor &&
             stack * columns.extent <= strip_columns(config) &&
             (phase.nest.reduced.size() == 1 || rows.extent % stack == 0);
    };
    while (columns.extent * phase.stacked_rows < least_width && can_stack(2 * phase.stacked_rows)) {
      phase.stacked_rows *= 2;
    }
  }
  if (phase.stacked_rows > 1)
    phase.reasons.emplace_back("stacked rows: several narrow rows make a long one");

  // Whole strips keep the runs through memory long; rows are split instead if strips are few.
  const std::int64_t strip = std::min(columns.extent, strip_columns(config));
  phase.block_outputs = ceil_div(share_of_outputs(phase, request), strip) * strip;
  return ceil_div(walk_stacks(phase).positions(), config.full_unroll_factor);
}

constexpr std::int64_t longest_short_cpu_row = 256;  // longer rows would need a cascade

bool has_short_cpu_rows(const Phase& phase) {
  const NestAxis& row = phase.nest.reduced.front();
  return phase.nest.reduced.size() == 1 && row.src_stride == 1 &&
         row.extent <= longest_short_cpu_row;
}

std::string_view suits_short_rows_cpu(const Phase& phase, const Request& request) {
  // Transposing costs a little for each element, and folding a row's lanes much for a large state.
  const bool cheap =
      phase.config.secondary_alg != SecondaryAlg::none && state_bytes(phase.config) <= 8;
  const std::int64_t longest = cheap ? std::int64_t{4} * cpu_lanes : longest_short_cpu_row;
  const bool many = phase.nest.kept.front().extent >= cpu_lanes;
  const bool suits =
      has_short_cpu_rows(phase) &&
      phase.nest.reduced.front().extent <= (many ? longest : std::int64_t{2} * cpu_lanes) &&
      request.pins.global_acc.value_or(GlobalAcc::none) == GlobalAcc::none;
  return suits ? "short_rows: each lane folds a whole row" : "";
}

/// Each row is folded whole.
std::int64_t lay_out_short_rows_cpu(Phase& phase, const Request& request) {
  if (!has_short_cpu_rows(phase)) {
    impossible(
        "schedule short_rows_cpu is impossible for this problem: it needs contiguous rows of 1 to "
        "{} elements; use rows_cpu",
        longest_short_cpu_row);
  }
  read_by(phase.config, Reading::vectors, request);
  phase.block_outputs = share_of_outputs(phase, request);
  return 1;
}

/// The fastest axis is reduced, and each work-item streams through a chunk of it.
std::int64_t lay_out_rows_cpu(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& run = phase.nest.reduced.front();
  choose_reading(phase, request, run.extent >= cpu_lanes, fills_lanes(phase, run),
                 "a reduced axis of stride 1");
  phase.block_outputs = share_of_outputs(phase, request);
  // A split's rows must stay in cache while each column is folded.
  if (keeps_fastest(phase.nest) && !is_invariant(config, request)) {
    const std::int64_t columns = std::min(volume(phase.nest.kept), most_shared_columns);
    phase.block_outputs = std::max(phase.block_outputs, columns);
    phase.splits = ceil_div(volume(phase.nest.reduced), cached_rows);
  }
  const std::int64_t vectors = run.extent / config.vect_size;
  const std::int64_t steps_per_run = vectors / config.full_unroll_factor +
                                     vectors % config.full_unroll_factor +
                                     (run.extent % config.vect_size > 0 ? 1 : 0);
  return walk_stacks(phase).runs * steps_per_run;
}

}  // namespace

extern constexpr DenseSchedule columns_cpu_schedule{
    .row = for_cpus({.id = Schedule::columns_cpu,
                     .name = "columns_cpu",
                     .columns = true,
                     .local_acc = ScheduleRow::any_number,
                     .local_bytes = matrix_bytes}),
    .splits = true,
    .suits = suits_columns_cpu,
    .can_suit = [](const Bounds& bounds) { return bounds.columns; },
    .lay_out = lay_out_columns_cpu,
    .add_helpers = [](KernelWriter& writer) { writer.add("layers/cpu/strip.cl"); }};

extern constexpr DenseSchedule short_rows_cpu_schedule{
    .row = for_cpus({.id = Schedule::short_rows_cpu, .name = "short_rows_cpu", .transposes = true}),
    .most_kept_rank = 4,
    .suits = suits_short_rows_cpu,
    .can_suit = [](const Bounds& bounds) { return bounds.rows; },
    .lay_out = lay_out_short_rows_cpu,
    .add_helpers = [](KernelWriter& writer) { writer.add("layers/cpu/short_rows.cl"); }};

extern constexpr DenseSchedule rows_cpu_schedule{
    .row = for_cpus({.id = Schedule::rows_cpu,
                     .name = "rows_cpu",
                     .local_acc = ScheduleRow::any_number,
                     .local_bytes = matrix_bytes}),
    .splits = true,
    .suits = suits_rows_cpu,
    .can_suit = [](const Bounds& bounds) { return bounds.rows || bounds.several_inputs; },
    .lay_out = lay_out_rows_cpu,
    .add_helpers = [](KernelWriter& writer) { writer.add("layers/cpu/row.cl"); }};

}  // namespace clfold::dense
