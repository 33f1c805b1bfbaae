// The variance, by Chan's pairwise update. The mean is kept relative to a pivot, which is one of
// the elements, so that a mean far from zero costs no accuracy.

typedef struct {
  acc_t correction;
} variance_params;

typedef struct {
  acc_t count, pivot;
  acc_t mean;     // of x - pivot
  acc_t squares;  // sum of squared distances from the mean
} variance_state;

variance_state variance_identity(void) { return (variance_state){0, 0, 0, 0}; }

variance_state variance_map(value_t x, long index, variance_params params) {
  const acc_t pivot = x;
  return (variance_state){1, pivot, 0, pivot - pivot};  // NaN for an infinity
}

variance_state variance_combine(variance_state a, variance_state b, variance_params params) {
  // An empty side takes the other's pivot, so that its weight of zero meets no overflow.
  const acc_t pivot = a.count == 0 ? b.pivot : a.pivot;
  const acc_t distance = (b.count == 0 ? 0 : b.pivot - pivot) + (b.mean - a.mean);
  const acc_t count = a.count + b.count;
  const acc_t step = distance * (b.count / fmax(count, 1));
  return (variance_state){count, pivot, a.mean + step,
                          a.squares + b.squares + a.count * step * distance};
}

// Two passes over the registers: the tile's mean, then the distances from it.
variance_state variance_absorb(variance_state s, const value_t x[TILE], const long index[TILE],
                               variance_params params) {
  variance_state tile = {TILE, x[0], 0, 0};
#pragma unroll
  for (int i = 0; i < TILE; ++i) tile.mean += x[i] - tile.pivot;
  tile.mean /= TILE;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const acc_t distance = (x[i] - tile.pivot) - tile.mean;
    tile.squares += distance * distance;
  }
  return variance_combine(s, tile, params);
}

result_t variance_finish(variance_state s, long count, variance_params params) {
  return s.squares / fmax((acc_t)count - params.correction, 0);
}
