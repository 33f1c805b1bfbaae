// Short rows on a CPU, each of which is folded whole.
#include "families/dense/dense.hpp"

namespace clfold::dense {
namespace {

constexpr std::int64_t longest_short_cpu_row = 128;  // longer rows would need a cascade

bool has_short_cpu_rows(const Phase& phase) {
  const NestAxis& row = phase.nest.reduced.front();
  return phase.nest.reduced.size() == 1 && row.src_stride == 1 &&
         row.extent <= longest_short_cpu_row;
}

std::string_view suits_short_rows_cpu(const Phase& phase, const Request& request) {
  const bool suits = has_short_cpu_rows(phase) &&
                     phase.nest.reduced.front().extent / 2 < cpu_lanes &&
                     request.pins.global_acc.value_or(GlobalAcc::none) == GlobalAcc::none;
  return suits ? "short_rows: rows are too short to fill vectors of states" : "";
}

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

}  // namespace

extern const DenseSchedule short_rows_cpu_schedule{
    .row = {.id = Schedule::short_rows_cpu,
            .name = "short_rows_cpu",
            .devices = ScheduleRow::cpus,
            .tile = "FULL_UNROLL",
            .widest_vector = widest_cpu_vector,
            .unroll = unroll_cpu,
            .write = [](KernelWriter& writer) { writer.add_for_cpu({"dense/short_rows_cpu.cl"}); }},
    .most_kept_rank = 4,
    .suits = suits_short_rows_cpu,
    .can_suit = [](const Bounds& bounds) { return bounds.rows; },
    .lay_out = lay_out_short_rows_cpu};

}  // namespace clfold::dense
