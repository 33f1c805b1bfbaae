// Rows on a CPU: the fastest axis is reduced. Consecutive elements go to VECT_SIZE separate states,
// which the compiler keeps in vector registers.

// Folds `length` elements along the fastest axis, and returns the cascade's new count of steps.
uint fold_run(source_t src, const launch_t *launch, place_t place, index_t length,
              state_t *states, uint steps) {
  index_t shifts[VECT_SIZE];
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) shifts[v] = v * launch->index_step;
  index_t i = 0;
  for (; i + FULL_UNROLL * VECT_SIZE <= length; i += FULL_UNROLL * VECT_SIZE) {
    place_t places[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) places[u] = advance(launch, place, i + u * VECT_SIZE);
    fold_vectors(states, src, places, shifts, launch->params);
    cascade_carry(states, VECT_SIZE, ++steps, launch->params);
  }
  while (i + VECT_SIZE <= length) {
    const int valid = min((length - i) / VECT_SIZE, (index_t)TAIL_UNROLL);
    place_t places[TAIL_UNROLL];
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u)
      places[u] = advance(launch, place, i + (u < valid ? u : 0) * VECT_SIZE);
    fold_tail_vectors(states, src, places, valid, shifts, launch->params);
    cascade_carry(states, VECT_SIZE, ++steps, launch->params);
    i += valid * VECT_SIZE;
  }
  if (i == length) return steps;
  state_t rest = op_identity();
  for (; i < length; ++i) {
    const place_t at = advance(launch, place, i);
    rest = fold_item(rest, load_item(seek(src, at.src)), at.out, launch->params);
  }
  states[0] = op_combine(states[0], rest, launch->params);
  cascade_carry(states, VECT_SIZE, ++steps, launch->params);
  return steps;
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t begin = split_start(launch, get_group_id(1));
  const index_t end = split_start(launch, get_group_id(1) + 1);
  const index_t extent = launch->reduced[0].extent, first_run = extent - begin % extent;
  for (index_t output = first; output < first + count; ++output) {
    const offset_t start = locate_output(launch, output).src;
    state_t states[LEVELS * VECT_SIZE];
    uint steps = 0;
    cascade_start(states, VECT_SIZE);
    for (index_t at = begin, run = first_run; at < end; at += run, run = extent) {
      run = min(run, end - at);
      steps = fold_run(src, launch, locate_reduced(launch, start, at), run, states, steps);
    }
    cascade_finish(states, VECT_SIZE, steps, launch->params);
#pragma unroll
    for (int half_width = VECT_SIZE / 2; half_width > 0; half_width /= 2) {
#pragma unroll
      for (int v = 0; v < half_width; ++v)
        states[v] = op_combine(states[v], states[half_width + v], launch->params);
    }
    deposit(sink, launch, output, states[0]);
  }
}
