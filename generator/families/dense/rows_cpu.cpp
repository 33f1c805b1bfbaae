// Rows on a CPU: the fastest axis is reduced, and each work-item streams through a chunk of it.
#include "families/dense/dense.hpp"

namespace clfold::dense {
namespace {

std::int64_t lay_out_rows_cpu(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& run = phase.nest.reduced.front();
  choose_reading(phase, request, run.extent >= cpu_lanes, run.src_stride == 1,
                 "a reduced axis of stride 1");
  phase.block_outputs = share_of_outputs(phase, request);
  const std::int64_t vectors = run.extent / config.vect_size;
  const std::int64_t steps_per_run = vectors / config.full_unroll_factor +
                                     vectors % config.full_unroll_factor +
                                     (run.extent % config.vect_size > 0 ? 1 : 0);
  return walk_stacks(phase).runs * steps_per_run;
}

}  // namespace

extern const DenseSchedule rows_cpu_schedule{
    .row = {.id = Schedule::rows_cpu,
            .name = "rows_cpu",
            .devices = ScheduleRow::cpus,
            .local_acc = ScheduleRow::any_number,
            .tile = "FULL_UNROLL",
            .widest_vector = widest_cpu_vector,
            .unroll = unroll_cpu,
            .local_bytes =
                [](const KernelConfig& config) { return matrix_bytes(config, config.group_size); },
            .write = [](KernelWriter& writer) { writer.add_for_cpu({"dense/rows_cpu.cl"}); }},
    .splits = true,
    .suits = [](const Phase&,
                const Request&) { return std::string_view("rows: the fastest axis is reduced"); },
    .can_suit = [](const Bounds& bounds) { return bounds.rows; },
    .lay_out = lay_out_rows_cpu};

}  // namespace clfold::dense
