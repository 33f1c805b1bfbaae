// With blocks or post-ops, the nest only gives each result a number. These axes, fastest first,
// lead from that to its PLACES: one in each destination, and one in each tensor of a post-op.

typedef struct {
  index_t extent;
  uindex_t reciprocal;  // 0 marks the slowest axis
  // Neighbouring axes can be the blocks of one padded dimension. The last of them has its extent as
  // `limit`, and what each destination has room for as `padded`.
  index_t weight, limit, padded[OUTPUTS];
  index_t strides[PLACES];
} result_axis_t;

typedef struct {
  post_t constants[2 * POST_OPS + 1];  // alpha and beta of each
  index_t origin;                      // the number of the nest's first result
  index_t numbers;                     // to search for padding
  index_t run;                         // a result and the zeros that follow it at once
  result_axis_t axes[RESULT_RANK];
} results_t;

typedef struct {
  index_t at[PLACES];
  bool is_padding;
  bool outside[OUTPUTS];  // even of the padding
} places_t;

places_t find_places(const results_t *results, uindex_t number) {
  places_t places = {{0}};
  index_t coordinate = 0;
#pragma unroll
  for (int a = 0; a < RESULT_RANK; ++a) {
    const result_axis_t *axis = results->axes + a;
    const bool slowest = (a == RESULT_RANK - 1) | (axis->reciprocal == 0);
    const uindex_t outer = slowest ? 0 : divide(number, axis->extent, axis->reciprocal);
    const index_t digit = number - outer * axis->extent;
#pragma unroll
    for (int p = 0; p < PLACES; ++p) places.at[p] += digit * axis->strides[p];
    coordinate += digit * axis->weight;
    if (axis->limit > 0) {
      places.is_padding |= coordinate >= axis->limit;
#pragma unroll
      for (int d = 0; d < OUTPUTS; ++d) places.outside[d] |= coordinate >= axis->padded[d];
      coordinate = 0;
    }
    if (slowest) break;
    number = outer;
  }
  return places;
}
