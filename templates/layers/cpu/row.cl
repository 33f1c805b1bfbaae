// Folds one output's positions from `begin` up to `end`. Consecutive elements go to VECT_SIZE separate
// states.
state_t fold_positions(source_t src, const launch_t *launch, offset_t start, index_t begin, index_t end) {
  const index_t extent = launch->reduced[0].extent;
  index_t shifts[VECT_SIZE];
  for (int v = 0; v < VECT_SIZE; ++v) shifts[v] = v * index_step(launch);
  lanes_t levels[LEVELS];
  uint steps = 0;
  lanes_start(levels, VECT_SIZE, (end - begin) / (REDUCED_RANK > 1 ? 1 : TILE * VECT_SIZE));
  index_t at = begin, run = extent - begin % extent;
  do {
    run = min(run, end - at);
    const place_t place = locate_reduced(launch, start, at);
    // The hardware's prefetcher does not follow short runs that have gaps between them.
    if (REDUCED_RANK > 1) read_ahead(seek(src, along(launch->reduced[REDUCED_RANK > 1], 12, place).src), run, 0);
    steps = fold_run(src, launch, place, run, shifts, levels, steps);
    at += run;
    run = extent;
  } while (REDUCED_RANK > 1 && at < end);
  return lanes_total(levels, steps, launch->params);
}
