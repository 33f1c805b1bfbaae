// With blocks or post-ops, the nest only gives each result a number. The axes of results_t, fastest
// first, lead from that number to the result's PLACES: one in each destination, and one in each
// tensor of a post-op. Neighbouring axes can be the blocks of one padded dimension.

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
