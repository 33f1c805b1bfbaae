// The stage of copied.cl, for elements that are structs, of which there are no vectors.

typedef struct {
  value_t values[TILE][VECT_SIZE];
} stage_t;

void stage_row(stage_t *restrict stage, int row, const global src_t *at, index_t step, int width) {
  for (int v = 0; v < width; ++v) stage->values[row][v] = at[v * step];
}

void stage_across(stage_t *restrict stage, const global src_t *at, int rows, index_t row_step,
                  index_t step, int width, index_t more_lanes) {
  for (int u = 0; u < rows; ++u) stage_row(stage, u, at + u * row_step, step, width);
}
