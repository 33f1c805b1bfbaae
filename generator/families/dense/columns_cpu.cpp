// Columns on a CPU: the fastest axis is kept, and rows stream past a strip of states in the cache.
#include <algorithm>

#include "families/dense/dense.hpp"

namespace clfold::dense {
namespace {

std::string_view suits_columns_cpu(const Phase& phase, const Request& /*request*/) {
  return keeps_fastest(phase.nest) ? "columns: the fastest axis is kept" : "";
}

std::int64_t lay_out_columns_cpu(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& columns = phase.nest.kept.front();
  const NestAxis& rows = phase.nest.reduced.front();
  choose_reading(phase, request, true, columns.src_stride == 1, "a kept axis of stride 1");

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

}  // namespace

extern const DenseSchedule columns_cpu_schedule{
    .row = {.id = Schedule::columns_cpu,
            .name = "columns_cpu",
            .devices = ScheduleRow::cpus,
            .columns = true,
            .local_acc = ScheduleRow::any_number,
            .tile = "FULL_UNROLL",
            .widest_vector = widest_cpu_vector,
            .unroll = unroll_cpu,
            .local_bytes =
                [](const KernelConfig& config) { return matrix_bytes(config, config.group_size); },
            .write = [](KernelWriter& writer) { writer.add_for_cpu({"dense/columns_cpu.cl"}); }},
    .splits = true,
    .suits = suits_columns_cpu,
    .can_suit = [](const Bounds& bounds) { return bounds.columns; },
    .lay_out = lay_out_columns_cpu};

}  // namespace clfold::dense
