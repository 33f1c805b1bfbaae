// How a CPU folds elements into the states of its lanes.

// The first position of a split of the reduced nest. The next split's is where it ends.
index_t split_start(const launch_t *launch, index_t split) {
  const index_t splits = get_num_groups(1);
  return launch->positions / splits * split + min(split, launch->positions % splits);
}

// `width` lanes from `first` on each fold their column of the stage. An element's index is its
// row's plus its lane's shift.
void absorb_stage(lanes_t *restrict lanes, int first, int width, const stage_t *stage,
                  const index_t indices[TILE], const index_t shifts[], params_t params) {
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
  for (int v = 0; v < width; ++v) {
    item_t x[TILE];
    long index[TILE];
#pragma unroll
    for (int u = 0; u < TILE; ++u) {
      x[u] = staged_item(stage, u, v);
      index[u] = indices[u] + shifts[first + v];
    }
    set_lane(lanes, first + v, op_absorb(lane_state(lanes, first + v), x, index, params));
  }
}

// The same for one row of the stage.
void fold_stage_row(lanes_t *restrict lanes, int first, int width, const stage_t *stage, int row,
                    index_t index, const index_t shifts[], params_t params) {
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
  for (int v = 0; v < width; ++v) {
    const state_t one = item_state(staged_item(stage, row, v), index + shifts[first + v], params);
    set_lane(lanes, first + v, op_combine(lane_state(lanes, first + v), one, params));
  }
}

// Lane v folds the element that is v steps from each of the `places`.
void lanes_absorb(lanes_t *restrict lanes, int width, source_t src, const place_t places[TILE],
                  offset_t step, const index_t shifts[], params_t params) {
  offset_t starts[TILE];
  index_t indices[TILE];
#pragma unroll
  for (int u = 0; u < TILE; ++u) {
    starts[u] = places[u].src;
    indices[u] = places[u].out;
  }
#pragma unroll 1
  for (int first = 0; first < width; first += STAGE_LANES) {
    const int some = min(width - first, STAGE_LANES);
    const source_t from = seek(src, move((offset_t){0}, first, step));
#pragma unroll
    for (int u = 0; u < TILE; ++u) {
      if (STAGES_READ_AHEAD) read_ahead(seek(from, starts[u]), STAGE_LANES, 1024);
    }
    stage_t stage;
    stage_rows(&stage, from, starts, step, some);
    absorb_stage(lanes, first, some, &stage, indices, shifts, params);
  }
}

// The same for one place.
void lanes_fold(lanes_t *restrict lanes, int width, source_t src, place_t place, offset_t step,
                const index_t shifts[], params_t params) {
#pragma unroll 1
  for (int first = 0; first < width; first += STAGE_LANES) {
    const int some = min(width - first, STAGE_LANES);
    stage_t stage;
    if (STAGES_READ_AHEAD) read_ahead(seek(src, move(place.src, first, step)), STAGE_LANES, 1024);
    stage_row(&stage, 0, seek(src, move(place.src, first, step)), step, some);
    fold_stage_row(lanes, first, some, &stage, 0, place.out, shifts, params);
  }
}

// Folds `length` elements along the fastest axis, and returns the cascade's new count of steps.
uint fold_run(source_t src, const launch_t *launch, place_t place, index_t length,
              const index_t shifts[VECT_SIZE], lanes_t levels[], uint steps) {
  const offset_t step = vector_step(launch->step);
  index_t i = 0;
  for (; i <= length - TILE * VECT_SIZE; i += TILE * VECT_SIZE) {
    place_t places[TILE];
#pragma unroll
    for (int u = 0; u < TILE; ++u) {
      places[u] = (place_t){move((offset_t){0}, u * VECT_SIZE, step),
                            advance(launch, place, i + u * VECT_SIZE).out};
    }
    const source_t from = seek(src, move(place.src, i, step));
    // With one reduced axis, the next row most likely follows this one.
    if (REDUCED_RANK == 1 || length - i > 512) read_ahead(from, TILE * VECT_SIZE, 2048);
    lanes_absorb(levels, VECT_SIZE, from, places, step, shifts, launch->params);
    lanes_carry(levels, VECT_SIZE, ++steps, launch->params);
  }
#pragma unroll TAIL_UNROLL
  for (; i < length; i += VECT_SIZE) {
    if (REDUCED_RANK == 1) read_ahead(seek(src, move(place.src, i, step)), VECT_SIZE, 2048);
    const int width = min(length - i, (index_t)VECT_SIZE);
    lanes_fold(levels, width, src, advance(launch, place, i), step, shifts, launch->params);
    if (REDUCED_RANK > 1) lanes_carry(levels, VECT_SIZE, ++steps, launch->params);
  }
  return steps;
}

// Folds a cascade of VECT_SIZE lanes into one state.
state_t lanes_total(lanes_t levels[], uint steps, params_t params) {
  lanes_t *lanes = lanes_finish(levels, VECT_SIZE, steps, params);
#pragma unroll
  for (int width = VECT_SIZE / 2; width > 0; width /= 2) lanes_halve(lanes, width, params);
  return lane_state(lanes, 0);
}
