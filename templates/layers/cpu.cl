// What the CPU forms share. A group is one work-item, which streams through contiguous memory. Each
// loop over lanes holds scalar code, of which the compiler makes vector code.

typedef char scratch_t;

// The first position of a split of the reduced nest. The next split's is where it ends.
index_t split_start(const launch_t *launch, index_t split) {
  const index_t splits = get_num_groups(1);
  return launch->positions / splits * split + min(split, launch->positions % splits);
}

void read_ahead(source_t src, int count, int bytes) {}

// A cascade that takes few `steps` never reaches its upper levels.
void lanes_start(state_t *states, int width, index_t steps) {
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
  for (int v = 0; v < width; ++v) states[v] = op_identity();
  for (int v = width; v < (steps >= 32 ? LEVELS * width : 0); ++v) states[v] = op_identity();
}

// Lane v folds the element that is v steps from each of the `places`. Its index is the place's
// plus shifts[v].
void lanes_absorb(state_t *restrict states, int width, source_t src, const place_t places[TILE],
                  offset_t step, const index_t shifts[], params_t params) {
  source_t rows[TILE];
#pragma unroll
  for (int u = 0; u < TILE; ++u) rows[u] = seek(src, places[u].src);
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
  for (int v = 0; v < width; ++v) {
    item_t x[TILE];
    long index[TILE];
#pragma unroll
    for (int u = 0; u < TILE; ++u) {
      x[u] = load_item(seek(rows[u], move((offset_t){0}, v, step)));
      index[u] = places[u].out + shifts[v];
    }
    states[v] = op_absorb(states[v], x, index, params);
  }
}

// The same for one place.
void lanes_fold(state_t *restrict states, int width, source_t src, place_t place, offset_t step,
                const index_t shifts[], params_t params) {
  src = seek(src, place.src);
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
  for (int v = 0; v < width; ++v) {
    const item_t x = load_item(seek(src, move((offset_t){0}, v, step)));
    states[v] = fold_item(states[v], x, place.out + shifts[v], params);
  }
}

// Folds the `width` states after the first `width` into those.
void lanes_halve(state_t *states, int width, params_t params) {
#pragma clang loop vectorize(enable) unroll(disable)
  for (int v = 0; v < width; ++v) states[v] = op_combine(states[v], states[width + v], params);
}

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
    if (REDUCED_RANK == 1 || length - i > 512) read_ahead(from, FULL_UNROLL * VECT_SIZE, 2048);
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
