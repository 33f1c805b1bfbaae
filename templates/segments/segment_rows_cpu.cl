// Segments along the fastest axis on a CPU, a column at a time.

#define WALK_COLUMNS 1

// Folds these rows of a segment that starts at row `start`, and returns lanes whose first has the
// state.
lanes_t *fold_range(source_t src, const launch_t *launch, lists_t lists, offset_t origin, int width,
                    range_t rows, index_t start, lanes_t levels[]) {
  const index_t length = rows.end - rows.begin;
  const place_t place = {move(origin, rows.begin, launch->step), rows.begin - start};
  state_t state = op_identity();
  if (length < 2 * VECT_SIZE) {
#pragma unroll 1
    for (index_t i = 0; i < length; ++i) {
      const place_t at = advance(launch, place, i);
      state = fold_item(state, load_item(seek(src, at.src)), at.out, launch->params);
    }
  } else {
    index_t shifts[VECT_SIZE];
    for (int v = 0; v < VECT_SIZE; ++v) shifts[v] = v;
    lanes_start(levels, VECT_SIZE, length / (TILE * VECT_SIZE));
    const uint steps = fold_run(src, launch, place, length, shifts, levels, 0);
    state = lanes_total(levels, steps, launch->params);
  }
  set_lane(levels, 0, state);
  return levels;
}
