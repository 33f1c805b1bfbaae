// Columns on a CPU: the fastest axis is kept. The states of a strip of columns stay in cache while
// FULL_UNROLL rows at a time stream past them. Narrow rows are read stacked_rows at a time as one.

source_t seek_column(source_t src, const launch_t *launch, int column) {
  return seek(src, move((offset_t){0}, column, vector_step(launch->kept[0].src_stride)));
}

// Folds one row, from column `begin` to `end`, an element at a time.
void fold_elements(source_t src, const launch_t *launch, place_t row, int begin, int end,
                   const index_t shifts[], state_t *states) {
  for (int c = begin; c < end; ++c) {
    const item_t x = load_item(seek(src, move(row.src, c, launch->kept[0].src_stride)));
    states[c] = fold_item(states[c], x, row.out + shifts[c], launch->params);
  }
}

// Folds this split's rows of the `width` columns at `start` into states[0 .. width).
void fold_strip(source_t src, const launch_t *launch, offset_t start, int width,
                const index_t shifts[], state_t *states) {
  const index_t end = split_start(launch, get_group_id(1) + 1);
  const int body = width / VECT_SIZE * VECT_SIZE;
  uint steps = 0;
  cascade_start(states, width);
  index_t at = split_start(launch, get_group_id(1));
  for (; at + FULL_UNROLL <= end; at += FULL_UNROLL) {
    place_t places[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) places[u] = locate_reduced(launch, start, at + u);
    for (int c = 0; c < body; c += VECT_SIZE)
      fold_vectors(states + c, seek_column(src, launch, c), places, shifts + c, launch->params);
    for (int c = body; c < width; ++c) {
      item_t x[FULL_UNROLL];
      long index[FULL_UNROLL];
#pragma unroll
      for (int u = 0; u < FULL_UNROLL; ++u) {
        x[u] = load_item(seek(seek_column(src, launch, c), places[u].src));
        index[u] = places[u].out + shifts[c];
      }
      states[c] = op_absorb(states[c], x, index, launch->params);
    }
    cascade_carry(states, width, ++steps, launch->params);
  }
  for (; at < end; at += TAIL_UNROLL) {
    const int valid = min(end - at, (index_t)TAIL_UNROLL);
    place_t places[TAIL_UNROLL];
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u)
      places[u] = locate_reduced(launch, start, at + (u < valid ? u : 0));
    for (int c = 0; c < body; c += VECT_SIZE) {
      fold_tail_vectors(states + c, seek_column(src, launch, c), places, valid, shifts + c,
                        launch->params);
    }
    for (int u = 0; u < valid; ++u)
      fold_elements(src, launch, places[u], body, width, shifts, states);
  }
  if (get_group_id(1) == 0) {  // the rows after the last whole stack
    const place_t row = locate_reduced(launch, start, launch->positions);
    fold_elements(src, launch, row, 0, launch->edge, shifts, states);
  }
  cascade_finish(states, width, steps, launch->params);
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t extent = launch->kept[0].extent, stack = launch->stacked_rows;
  index_t shifts[STRIP];
  for (int c = 0; c < min(extent * stack, (index_t)STRIP); ++c)
    shifts[c] = stack == 1 ? 0 : c / extent * launch->index_step;
  for (index_t output = first, end = first + count; output < end;) {
    const int columns = min(min(end - output, extent - output % extent), (index_t)STRIP);
    const place_t place = locate_output(launch, output);
    state_t states[LEVELS * STRIP];
    fold_strip(src, launch, place.src, columns * stack, shifts, states);
    for (int width = columns * stack / 2; width >= columns; width /= 2) {
      for (int c = 0; c < width; ++c)
        states[c] = op_combine(states[c], states[width + c], launch->params);
    }
    for (int c = 0; c < columns; ++c) deposit(sink, launch, output++, states[c]);
  }
}
