// Rows on a CPU: the fastest axis is reduced. Consecutive elements go to VECT_SIZE separate states.

// Folds `length` elements along the fastest axis, and returns the cascade's new count of steps.
uint fold_run(source_t src, const launch_t *launch, place_t place, index_t length,
              const index_t shifts[VECT_SIZE], state_t *states, uint steps) {
  const offset_t step = vector_step(launch->step);
  index_t i = 0;
  for (; i <= length - FULL_UNROLL * VECT_SIZE; i += FULL_UNROLL * VECT_SIZE) {
    place_t places[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      places[u] = (place_t){move((offset_t){0}, u * VECT_SIZE, step),
                            advance(launch, place, i + u * VECT_SIZE).out};
    }
    const source_t from = seek(src, move(place.src, i, step));
    // With one reduced axis, the next row most likely follows this one.
    if ((REDUCED_RANK == 1) | (length - i > 512)) read_ahead(from, FULL_UNROLL * VECT_SIZE, 2048);
    lanes_absorb(states, VECT_SIZE, from, places, step, shifts, launch->params);
    cascade_carry(states, VECT_SIZE, ++steps, launch->params);
  }
#pragma unroll TAIL_UNROLL
  for (; i <= length - VECT_SIZE; i += VECT_SIZE) {
    if (REDUCED_RANK == 1) read_ahead(seek(src, move(place.src, i, step)), VECT_SIZE, 2048);
    lanes_fold(states, VECT_SIZE, src, advance(launch, place, i), step, shifts, launch->params);
    if (REDUCED_RANK > 1) cascade_carry(states, VECT_SIZE, ++steps, launch->params);
  }
  if (i == length) return steps;
  state_t rest = op_identity();
#pragma unroll 1
  for (; i < length; ++i) {
    const place_t at = advance(launch, place, i);
    rest = fold_item(rest, load_item(seek(src, at.src)), at.out, launch->params);
  }
  states[0] = op_combine(states[0], rest, launch->params);
  if (REDUCED_RANK > 1) cascade_carry(states, VECT_SIZE, ++steps, launch->params);
  return steps;
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t begin = split_start(launch, get_group_id(1));
  const index_t end = split_start(launch, get_group_id(1) + 1);
  const index_t extent = launch->reduced[0].extent, first_run = extent - begin % extent;
  const index_t most_steps = (end - begin) / (REDUCED_RANK > 1 ? 1 : FULL_UNROLL * VECT_SIZE);
  index_t shifts[VECT_SIZE];
  for (int v = 0; v < VECT_SIZE; ++v) shifts[v] = v * index_step(launch);
  for (index_t output = first; output < first + count; ++output) {
    const offset_t start = locate_output(launch, output).src;
    state_t states[LEVELS * VECT_SIZE];
    uint steps = 0;
    lanes_start(states, VECT_SIZE, most_steps);
    index_t at = begin, run = first_run;
    do {
      run = min(run, end - at);
      steps = fold_run(src, launch, locate_reduced(launch, start, at), run, shifts, states, steps);
      at += run;
      run = extent;
    } while ((REDUCED_RANK > 1) & (at < end));
    cascade_finish(states, VECT_SIZE, steps, launch->params);
#pragma unroll
    for (int width = VECT_SIZE / 2; width > 0; width /= 2)
      lanes_halve(states, width, launch->params);
    deposit(sink, launch, output, states[0]);
  }
}
