// Segments on a CPU. A work-item walks its piece of the path, for one column or a strip of columns.
#include "families/segments/segments.hpp"

namespace clfold::segments {
namespace {

std::int64_t lay_out_segments_cpu(Phase& phase, const Request& /*request*/) {
  const bool strips = info(phase.config.schedule).columns;
  phase.block_outputs = strips ? std::min(columns_of(phase.nest), strip_columns(phase.config)) : 1;
  return path_steps(phase.nest) / ceil_div(least_cpu_elements, phase.block_outputs);
}

}  // namespace

extern constexpr SegmentSchedule segment_rows_cpu_schedule{
    .row = for_cpus({.id = Schedule::segment_rows_cpu,
                     .name = "segment_rows_cpu",
                     .groupings = by(Grouping::segments),
                     .blocks = column_blocks}),
    .suits_vectors = [](const Phase& phase) { return phase.nest.reduced.front().src_stride == 1; },
    .lay_out = lay_out_segments_cpu};

extern constexpr SegmentSchedule segment_columns_cpu_schedule{
    .row = for_cpus({.id = Schedule::segment_columns_cpu,
                     .name = "segment_columns_cpu",
                     .groupings = by(Grouping::segments, Grouping::gathers, Grouping::keys),
                     .columns = true,
                     .blocks = column_blocks}),
    .suits_vectors = [](const Phase& phase) { return phase.nest.kept.front().src_stride == 1; },
    .lay_out = lay_out_segments_cpu};

}  // namespace clfold::segments
