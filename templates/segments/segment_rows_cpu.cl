// Segments along the fastest axis on a CPU, a column at a time.

#define WALK_COLUMNS 1
#define WALK_STATES VECT_SIZE

// Folds these rows of a segment that starts at row `start` into states[0].
void fold_range(source_t src, const launch_t *launch, lists_t lists, offset_t origin, int width,
                range_t rows, index_t start, state_t *states) {
  const index_t length = rows.end - rows.begin;
  const place_t place = {move(origin, rows.begin, launch->step), rows.begin - start};
  if (length < 2 * VECT_SIZE) {
    state_t state = op_identity();
#pragma unroll 1
    for (index_t i = 0; i < length; ++i) {
      const place_t at = advance(launch, place, i);
      state = fold_item(state, load_item(seek(src, at.src)), at.out, launch->params);
    }
    states[0] = state;
    return;
  }
  index_t shifts[VECT_SIZE];
  for (int v = 0; v < VECT_SIZE; ++v) shifts[v] = v;
  lanes_start(states, VECT_SIZE, length / (FULL_UNROLL * VECT_SIZE));
  const uint steps = fold_run(src, launch, place, length, shifts, states, 0);
  cascade_finish(states, VECT_SIZE, steps, launch->params);
#pragma unroll
  for (int lanes = VECT_SIZE / 2; lanes > 0; lanes /= 2) lanes_halve(states, lanes, launch->params);
}
