// A CPU folds from a stage of TILE rows by several lanes. This stage only points into the source.

typedef struct {
  source_t rows[TILE];
  offset_t step;
} stage_t;

item_t staged_item(const stage_t *stage, int row, int lane) {
  return load_item(stage->rows[row] + lane * stage->step);
}

// Stages `width` lanes that are `step` apart.
void stage_row(stage_t *stage, int row, source_t src, offset_t step, int width) {
  stage->rows[row] = src;
  stage->step = step;
}

// The same for every row.
void stage_rows(stage_t *stage, source_t src, const offset_t starts[TILE], offset_t step, int width) {
#pragma unroll
  for (int u = 0; u < TILE; ++u) stage_row(stage, u, seek(src, starts[u]), step, width);
}
