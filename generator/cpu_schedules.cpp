// How the CPU schedules divide a nest among work-items, each of which is a group.
#include <algorithm>

#include "nest.hpp"
#include "refuse.hpp"
#include "schedules.hpp"
#include "states.hpp"

namespace clfold {
namespace {

constexpr int cpu_lanes = 16;

constexpr std::int64_t longest_short_cpu_row = 128;  // longer ones would need a cascade

bool has_short_cpu_rows(const Phase& phase) {
  const NestAxis& row = phase.nest.reduced.front();
  return phase.nest.reduced.size() == 1 && row.src_stride == 1 &&
         row.extent <= longest_short_cpu_row;
}

/// Outputs per work-item: an even share, but enough to be worth waking a thread for.
std::int64_t share_of_outputs(const Phase& phase, const Request& request) {
  constexpr std::int64_t least_elements = 16384;
  const std::int64_t outputs = volume(phase.nest.kept);
  const std::int64_t count = std::max<std::int64_t>(volume(phase.nest.reduced), 1);
  return std::min(
      std::max(ceil_div(outputs, grid_size(phase.config, request.target)), least_elements / count),
      outputs);
}

}  // namespace

int widest_cpu_vector(const KernelConfig& config, const Target& /*target*/) {
  return config.load == Load::states ? 1 : cpu_lanes;
}

Unroll unroll_cpu(const KernelConfig& /*config*/, const Target& /*target*/) { return {8, 1}; }

std::int64_t strip_columns(const KernelConfig& config) {
  constexpr std::int64_t strip_bytes = 16384;  // half of a first-level cache
  return std::max<std::int64_t>(strip_bytes / state_bytes(config) / cpu_lanes, 1) * cpu_lanes;
}

std::int64_t lay_out_rows_cpu(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& run = phase.nest.reduced.front();
  choose_loads(phase, request, run.extent >= cpu_lanes, run.src_stride == 1,
               "a reduced axis of stride 1");
  phase.block_outputs = share_of_outputs(phase, request);
  const std::int64_t vectors = run.extent / config.vect_size;
  const std::int64_t steps_per_run = vectors / config.full_unroll_factor +
                                     vectors % config.full_unroll_factor +
                                     (run.extent % config.vect_size > 0 ? 1 : 0);
  return walk_stacks(phase).runs * steps_per_run;
}

bool suits_short_rows_cpu(const Phase& phase) {
  return has_short_cpu_rows(phase) && phase.nest.reduced.front().extent / 2 < cpu_lanes &&
         phase.config.kept_rank <= info(Schedule::short_rows_cpu).most_kept_rank;
}

std::int64_t lay_out_short_rows_cpu(Phase& phase, const Request& request) {
  if (!has_short_cpu_rows(phase)) {
    refuse(
        "schedule short_rows_cpu is impossible for this problem: it needs contiguous rows of 1 to "
        "{} elements; use rows_cpu",
        longest_short_cpu_row);
  }
  set_loads(phase.config, request, cpu_lanes);
  phase.block_outputs = share_of_outputs(phase, request);
  return 1;
}

std::int64_t lay_out_columns_cpu(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& columns = phase.nest.kept.front();
  const NestAxis& rows = phase.nest.reduced.front();
  choose_loads(phase, request, true, columns.src_stride == 1, "a kept axis of stride 1");

  constexpr std::int64_t least_width = 128;  // eight vectors, over which a row's overhead spreads
  if (config.vect_size > 1 && can_stack_rows(phase)) {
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

}  // namespace clfold
