// Columns on a CPU: the fastest axis is kept. The states of a strip of columns stay in cache while
// FULL_UNROLL rows at a time stream past them. Narrow rows are read stacked_rows at a time as one.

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
