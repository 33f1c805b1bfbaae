// Short rows on a CPU. Each lane folds a whole row, and the rows are then read again one by one.

void apply_block(source_t src, sink_t sink, const launch_t *launch, index_t block, local scratch_t *scratch) {
  const index_t first = block * launch->block_outputs, extent = launch->kept[0].extent;
  for (index_t output = first, end = min(first + launch->block_outputs, launch->outputs); output < end;) {
    const index_t run = extent - (KEPT_RANK == 1 ? output : output % extent);
    const int width = min(min(run, end - output), (index_t)VECT_SIZE);
    const spot_t spot = locate_spot(launch, locate_output(launch, output), 0);
    lanes_t lanes;
    summary_t summaries[VECT_SIZE];
    fold_rows(&lanes, width, run, seek(src, spot.place.src), launch);
#pragma clang loop vectorize(enable) interleave_count(1) unroll(disable)
    for (int v = 0; v < width; ++v) summaries[v] = finish_output(sink, launch, output + v, lane_state(&lanes, v), true);
#pragma unroll 1
    for (int v = 0; v < width; ++v)
      apply_span(src, sink, launch, across(launch, spot, v), launch->positions, true, summaries + v);
    output += width;
  }
}
