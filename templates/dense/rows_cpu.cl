// Rows on a CPU: the fastest axis is reduced.

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t begin = split_start(launch, get_group_id(1));
  const index_t end = split_start(launch, get_group_id(1) + 1);
  for (index_t output = first; output < first + count; ++output) {
    const offset_t start = locate_output(launch, output).src;
    deposit(sink, launch, output, fold_positions(src, launch, start, begin, end));
  }
}
