// Columns on a CPU: the fastest axis is kept. The states of a strip of columns stay in cache while
// FULL_UNROLL rows at a time stream past them. Narrow rows are read stacked_rows at a time as one.

// Folds this split's rows of the `width` columns at `start`, and returns their level of the cascade.
lanes_t *fold_strip(source_t src, const launch_t *launch, offset_t start, int width,
                    const index_t shifts[], lanes_t levels[]) {
  const offset_t step = vector_step(launch->kept[0].src_stride);
  const index_t end = split_start(launch, get_group_id(1) + 1);
  index_t at = split_start(launch, get_group_id(1));
  uint steps = 0;
  lanes_start(levels, width, (end - at) / FULL_UNROLL);
  for (; at <= end - FULL_UNROLL; at += FULL_UNROLL) {
    place_t places[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) places[u] = locate_reduced(launch, start, at + u);
    for (index_t next = at + FULL_UNROLL; next < min(at + 2 * FULL_UNROLL, end); ++next)
      read_ahead(seek(src, locate_reduced(launch, start, next).src), width, 0);
    lanes_absorb(levels, width, src, places, step, shifts, launch->params);
    lanes_carry(levels, width, ++steps, launch->params);
  }
  // The last split also takes the rows after the last whole stack.
#pragma unroll TAIL_UNROLL
  for (; at < end + (get_group_id(1) + 1 == get_num_groups(1)); ++at) {
    lanes_fold(levels, at < end ? width : launch->edge, src, locate_reduced(launch, start, at), step,
               shifts, launch->params);
  }
  return lanes_finish(levels, width, steps, launch->params);
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t extent = launch->kept[0].extent, stack = launch->stacked_rows;
  index_t shifts[LANES];
  for (int c = 0; c < min(extent * stack, (index_t)LANES); ++c)
    shifts[c] = stack == 1 ? 0 : c / extent * index_step(launch);
  for (index_t output = first, end = first + count; output < end;) {
    const int columns = min(min(end - output, extent - output % extent), (index_t)LANES);
    const place_t place = locate_output(launch, output);
    lanes_t levels[LEVELS];
    lanes_t *lanes = fold_strip(src, launch, place.src, columns * stack, shifts, levels);
    for (int width = columns * stack / 2; width >= columns; width /= 2)
      lanes_halve(lanes, width, launch->params);
    for (int c = 0; c < columns; ++c) deposit(sink, launch, output + c, lane_state(lanes, c));
    output += columns;
  }
}
