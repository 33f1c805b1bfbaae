// Folds the first `width` of so many `rows`, which are neighbours along kept[0].
void fold_rows(lanes_t lanes[], int width, index_t rows, source_t src, const launch_t *launch) {
  const offset_t pitch = launch->kept[0].src_stride;
  const index_t shifts[VECT_SIZE] = {0};
  const source_t ahead = seek(src, move((offset_t){0}, 2 * VECT_SIZE, pitch));
  lanes_start(lanes, VECT_SIZE, 0);
  for (int i = 0; i < launch->positions; i += TILE) {
    const place_t place = advance(launch, (place_t){.out = launch->index_origin}, i);
    const int some = min(launch->positions - i, (index_t)TILE);
    stage_t stage;
    read_ahead(seek(ahead, move((offset_t){0}, i * VECT_SIZE, launch->step)), TILE * VECT_SIZE, 0);
    stage_across(&stage, seek(src, place.src), some, launch->step, pitch, width, rows - width);
    index_t indices[TILE];
#pragma unroll
    for (int u = 0; u < TILE; ++u) indices[u] = advance(launch, place, u).out;
    if (some == TILE) {
      absorb_stage(lanes, 0, width, &stage, indices, shifts, launch->params);
      continue;
    }
#pragma unroll TAIL_UNROLL
    for (int u = 0; u < some; ++u)
      fold_stage_row(lanes, 0, width, &stage, u, indices[u], shifts, launch->params);
  }
}
