// Rows on a CPU. Each is folded, and then read again from the cache.

void apply_block(source_t src, sink_t sink, const launch_t *launch, index_t block, local scratch_t *scratch) {
  const index_t first = block * launch->block_outputs, extent = launch->reduced[0].extent;
  const index_t begin = split_start(launch, get_group_id(1)), end = split_start(launch, get_group_id(1) + 1);
  for (index_t output = first; output < min(first + launch->block_outputs, launch->outputs); ++output) {
    const place_t start = locate_output(launch, output);
    summary_t summary;
    if (FOLDED_BEFORE) {
      summary = stored_summary(sink, launch, output);
    } else {
      summary = finish_output(sink, launch, output, fold_positions(src, launch, start.src, 0, end), true);
    }
    for (index_t at = begin, run = extent - begin % extent; at < end; at += run, run = extent)
      apply_span(src, sink, launch, locate_spot(launch, start, at), min(run, end - at), true, &summary);
  }
}
