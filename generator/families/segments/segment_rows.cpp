// Segments along the fastest axis on a GPU. A group reads tiles of rows, across segments' ends.
#include <algorithm>

#include "families/segments/segments.hpp"

namespace clfold::segments {
namespace {

int widest_segment_row_vector(const KernelConfig& config, const Request& request) {
  return std::min(widest_gpu_vector(config, request), states_an_item(config));
}

Unroll unroll_segment_rows(const KernelConfig& config, const Policy& policy) {
  const int rows = std::min(states_an_item(config), 64 / element_bytes(config));
  return {std::clamp(rows / config.vect_size, 1, has_many_loads(config, policy) ? 2 : 8), 4};
}

std::int64_t lay_out_segment_rows(Phase& phase, const Request& /*request*/) {
  const KernelConfig& config = phase.config;
  return path_steps(phase.nest) /
         (least_rounds * config.group_size * config.full_unroll_factor * config.vect_size);
}

std::int64_t segment_rows_bytes(const KernelConfig& config) {
  return config.group_size *
         (state_bytes(config) * (config.full_unroll_factor * config.vect_size + 1) + 8);
}

/// A work-item marks its rows in the bits of one word.
void check_segment_rows(const KernelConfig& config) {
  check_range("full_unroll_factor", config.full_unroll_factor, std::max(32 / config.vect_size, 1),
              false, " for this schedule and vect_size");
  check_lanes(config, 32);
}

}  // namespace

extern constexpr SegmentSchedule segment_rows_schedule{
    .row = {.id = Schedule::segment_rows,
            .name = "segment_rows",
            .groupings = by(Grouping::segments),
            .tile = "(FULL_UNROLL * VECT_SIZE)",
            .group_size = &Policy::segment_rows_group_size,
            .widest_vector = widest_segment_row_vector,
            .unroll = unroll_segment_rows,
            .local_bytes = segment_rows_bytes,
            .check = check_segment_rows,
            .blocks = column_blocks},
    .suits_vectors = [](const Phase& phase) { return phase.nest.reduced.front().src_stride == 1; },
    .lay_out = lay_out_segment_rows};

}  // namespace clfold::segments
