// Columns on a CPU: the fastest axis is kept. The states of a strip of columns stay in cache while
// FULL_UNROLL rows at a time stream past them. Narrow rows are read stacked_rows at a time as one.

// Folds this split's rows of the `width` columns at `start` into states[0 .. width).
void fold_strip(source_t src, const launch_t *launch, offset_t start, int width,
                const index_t shifts[], state_t *states) {
  const offset_t step = vector_step(launch->kept[0].src_stride);
  const index_t end = split_start(launch, get_group_id(1) + 1);
  index_t at = split_start(launch, get_group_id(1));
  uint steps = 0;
  lanes_start(states, width, (end - at) / FULL_UNROLL);
  for (; at <= end - FULL_UNROLL; at += FULL_UNROLL) {
    place_t places[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) places[u] = locate_reduced(launch, start, at + u);
    for (index_t next = at + FULL_UNROLL; next < min(at + 2 * FULL_UNROLL, end); ++next)
      read_ahead(seek(src, locate_reduced(launch, start, next).src), width, 0);
    lanes_absorb(states, width, src, places, step, shifts, launch->params);
    cascade_carry(states, width, ++steps, launch->params);
  }
#pragma unroll TAIL_UNROLL
  for (; at < end; ++at)
    lanes_fold(states, width, src, locate_reduced(launch, start, at), step, shifts, launch->params);
  if (get_group_id(1) == 0) {  // the rows after the last whole stack
    const place_t row = locate_reduced(launch, start, launch->positions);
    lanes_fold(states, launch->edge, src, row, step, shifts, launch->params);
  }
  cascade_finish(states, width, steps, launch->params);
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t extent = launch->kept[0].extent, stack = launch->stacked_rows;
  index_t shifts[STRIP];
  for (int c = 0; c < min(extent * stack, (index_t)STRIP); ++c)
    shifts[c] = stack == 1 ? 0 : c / extent * index_step(launch);
  for (index_t output = first, end = first + count; output < end;) {
    const int columns = min(min(end - output, extent - output % extent), (index_t)STRIP);
    const place_t place = locate_output(launch, output);
    state_t states[LEVELS * STRIP];
    fold_strip(src, launch, place.src, columns * stack, shifts, states);
    for (int width = columns * stack / 2; width >= columns; width /= 2)
      lanes_halve(states, width, launch->params);
    for (int c = 0; c < columns; ++c) deposit(sink, launch, output + c, states[c]);
    output += columns;
  }
}
