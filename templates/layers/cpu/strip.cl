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
