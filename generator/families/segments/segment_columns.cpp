// Segments of wide or gathered rows on a GPU. Each line of work-items walks a piece of the path.
#include <algorithm>

#include "families/segments/segments.hpp"

namespace clfold::segments {
namespace {

int widest_segment_column_vector(const KernelConfig& config, const Request& request) {
  return std::clamp(states_an_item(config) / 2, 1, widest_gpu_vector(config, request));
}

bool has_aligned_columns(const Phase& phase) {
  const Nest& nest = phase.nest;
  const int size = phase.config.vect_size;
  return nest.kept.front().src_stride == 1 && nest.kept.front().extent % size == 0 &&
         nest.src_offset() % size == 0 && keep_aligned(nest.kept, 1, size) &&
         keep_aligned(nest.reduced, 0, size);
}

std::int64_t lay_out_segment_columns(Phase& phase, const Request& request) {
  lay_out_lines(phase, request);
  return path_steps(phase.nest) /
         (least_rounds * phase.config.local_acc * phase.config.full_unroll_factor);
}

std::int64_t segment_columns_bytes(const KernelConfig& config) {
  const int indices = 2 + (config.preload ? config.full_unroll_factor : 0);
  return config.group_size *
         (2 * state_bytes(config) * config.vect_size + indices * config.index_bits / 8);
}

}  // namespace

extern constexpr SegmentSchedule segment_columns_schedule{
    .row = {.id = Schedule::segment_columns,
            .name = "segment_columns",
            .groupings = by(Grouping::segments, Grouping::gathers, Grouping::keys),
            .columns = true,
            .local_acc = ScheduleRow::power_of_two,
            .preloads = true,
            .tile = "FULL_UNROLL",
            .threads_per_eu = &Policy::segment_column_threads_per_eu,
            .widest_vector = widest_segment_column_vector,
            .local_bytes = segment_columns_bytes,
            .blocks = column_blocks},
    .suits_vectors = has_aligned_columns,
    .lay_out = lay_out_segment_columns};

}  // namespace clfold::segments
