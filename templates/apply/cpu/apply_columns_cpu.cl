// Columns on a CPU. A strip of them is folded, and then read again from the cache.

void apply_block(source_t src, sink_t sink, const launch_t *launch, index_t block, local scratch_t *scratch) {
  const index_t first = block * launch->block_outputs, extent = launch->kept[0].extent;
  const index_t begin = split_start(launch, get_group_id(1)), end = split_start(launch, get_group_id(1) + 1);
  const index_t shifts[LANES] = {0};
  for (index_t output = first, last = min(first + launch->block_outputs, launch->outputs); output < last;) {
    const int columns = min(min(last - output, extent - output % extent), (index_t)LANES);
    const place_t start = locate_output(launch, output);
    summary_t summaries[LANES];
    if (FOLDED_BEFORE) {
      for (int c = 0; c < columns; ++c) summaries[c] = stored_summary(sink, launch, output + c);
    } else {
      lanes_t levels[LEVELS];
      const lanes_t *lanes = fold_strip(src, launch, start.src, columns, shifts, levels);
      for (int c = 0; c < columns; ++c) summaries[c] = finish_output(sink, launch, output + c, lane_state(lanes, c), true);
    }
    for (index_t at = begin; at < end; ++at)
      apply_span(src, sink, launch, locate_spot(launch, start, at), columns, false, summaries);
    output += columns;
  }
}
