// Segments of wide or gathered rows on a CPU. The states of a strip of columns stay in cache.

#define WALK_COLUMNS LANES

// Folds these rows of a segment that starts at row `start`, and returns the columns' lanes.
lanes_t *fold_range(source_t src, const launch_t *launch, lists_t lists, offset_t origin, int width,
                    range_t rows, index_t start, lanes_t levels[]) {
  const offset_t step = vector_step(launch->kept[0].src_stride);
  index_t shifts[LANES];
  for (int c = 0; c < width; ++c) shifts[c] = 0;
  uint steps = 0;
  lanes_start(levels, width, (rows.end - rows.begin) / FULL_UNROLL);
  for (index_t row = rows.begin; row < rows.end; row += FULL_UNROLL) {
    index_t found[FULL_UNROLL];
    place_t places[FULL_UNROLL];
    source_rows(launch, lists, row, rows.end - 1, found);
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      places[u] = (place_t){row_offset(launch, origin, found[u], min(row + u, rows.end - 1)),
                            BY_KEYS ? found[u] : row + u - start};
      read_ahead(seek(src, places[u].src), width, 0);
    }
    if (rows.end - row >= FULL_UNROLL) {
      lanes_absorb(levels, width, src, places, step, shifts, launch->params);
      lanes_carry(levels, width, ++steps, launch->params);
      continue;
    }
#pragma unroll 1
    for (int u = 0; u < rows.end - row; ++u)
      lanes_fold(levels, width, src, places[u], step, shifts, launch->params);
  }
  return lanes_finish(levels, width, steps, launch->params);
}
