// A CPU folds from a stage of TILE rows by several lanes. This stage holds decoded copies, which lie
// side by side whatever the input's strides are, so that the folding is always vector code.

typedef struct {
  value_t values[TILE][VECT_SIZE];
} stage_t;

value_t staged_item(const stage_t *stage, int row, int lane) { return stage->values[row][lane]; }

void decode_eight(const src_t *elements, value_t *values) {
#pragma unroll
  for (int i = 0; i < 8; ++i) values[i] = decode(elements[i]);
}

typedef src_t __attribute__((ext_vector_type(8), aligned(sizeof(src_t)))) eight_t;
eight_t eight_at(const global src_t *at) { return *(const global eight_t *)at; }

// Eight elements that are `step` apart. Short steps, as between the coordinates of points, take
// whole vectors, of which the last ends at the last element.
eight_t gather_eight(const global src_t *at, long step) {
  if (step == 1) return eight_at(at);
  if (step == 0) return (eight_t)*at;
  if (step == 2) return (eight_t)(eight_at(at).even, eight_at(at + 7).odd);
  if (step == 3) return (eight_t)(eight_at(at).s036, eight_at(at + 8).s147, eight_at(at + 14).s47);
  return (eight_t)(at[0], at[step], at[2 * step], at[3 * step], at[4 * step], at[5 * step],
                   at[6 * step], at[7 * step]);
}

// Stages `width` lanes that are `step` apart.
void stage_row(stage_t *restrict stage, int row, const global src_t *at, index_t step, int width) {
  if (VECT_SIZE % 8 == 0 && width == VECT_SIZE) {
#pragma unroll
    for (int v = 0; v < VECT_SIZE; v += 8) {
      const eight_t x = gather_eight(at + v * step, step);
      decode_eight((const src_t *)&x, stage->values[row] + v);
    }
    return;
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (int v = 0; v < width; ++v) stage->values[row][v] = decode(at[v * step]);
}

// The same for every row.
void stage_rows(stage_t *restrict stage, const global src_t *at, const index_t starts[TILE],
                index_t step, int width) {
  if ((step == 1) & (width == VECT_SIZE)) {
#pragma unroll
    for (int u = 0; u < TILE; ++u) stage_row(stage, u, at + starts[u], 1, VECT_SIZE);
    return;
  }
#pragma unroll 1
  for (int u = 0; u < TILE; ++u) stage_row(stage, u, at + starts[u], step, width);
}

// Three perfect shuffles transpose eight vectors of eight.
void transpose(eight_t x[8]) {
#pragma unroll
  for (int round = 0; round < 3; ++round) {
    eight_t y[8];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      y[2 * i] = __builtin_shufflevector(x[i], x[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      y[2 * i + 1] = __builtin_shufflevector(x[i], x[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) x[i] = y[i];
  }
}

// The same for evenly spaced rows. Where each lane's elements are neighbours, it reads TILE of
// them whatever `rows` is. That stays within the input if TILE `more_lanes` follow.
void stage_across(stage_t *restrict stage, const global src_t *at, int rows, index_t row_step,
                  index_t step, int width, index_t more_lanes) {
  const bool within = (rows == TILE) | ((step > 0) & (more_lanes >= TILE));
  if (TILE % 8 + VECT_SIZE % 8 == 0 && (row_step == 1) & (width == VECT_SIZE) & within) {
#pragma unroll 1
    for (int square = 0; square < TILE * VECT_SIZE / 64; ++square) {
      const int row = square * 8 / VECT_SIZE * 8, lane = square * 8 % VECT_SIZE;
      eight_t x[8];
#pragma unroll
      for (int i = 0; i < 8; ++i) x[i] = eight_at(at + (lane + i) * step + row);
      transpose(x);
#pragma unroll
      for (int i = 0; i < 8; ++i) decode_eight((src_t *)&x[i], stage->values[row + i] + lane);
    }
    return;
  }
#pragma unroll 1
  for (int u = 0; u < rows; ++u) stage_row(stage, u, at + u * row_step, step, width);
}
