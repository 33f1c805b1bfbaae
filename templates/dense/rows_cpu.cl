// Rows on a CPU: the fastest axis is reduced. Consecutive elements go to VECT_SIZE separate states.

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t begin = split_start(launch, get_group_id(1));
  const index_t end = split_start(launch, get_group_id(1) + 1);
  const index_t extent = launch->reduced[0].extent, first_run = extent - begin % extent;
  const index_t most_steps = (end - begin) / (REDUCED_RANK > 1 ? 1 : TILE * VECT_SIZE);
  index_t shifts[VECT_SIZE];
  for (int v = 0; v < VECT_SIZE; ++v) shifts[v] = v * index_step(launch);
  for (index_t output = first; output < first + count; ++output) {
    const offset_t start = locate_output(launch, output).src;
    lanes_t levels[LEVELS];
    uint steps = 0;
    lanes_start(levels, VECT_SIZE, most_steps);
    index_t at = begin, run = first_run;
    do {
      run = min(run, end - at);
      steps = fold_run(src, launch, locate_reduced(launch, start, at), run, shifts, levels, steps);
      at += run;
      run = extent;
    } while (REDUCED_RANK > 1 && at < end);
    deposit(sink, launch, output, lanes_total(levels, steps, launch->params));
  }
}
