// What variance and stddev share: Chan's pairwise update. The mean is kept relative to a pivot,
// which is one of the elements, so that a mean far from zero costs no accuracy.

typedef struct {
  acc_t correction;
} moments_params;

typedef struct {
  acc_t count, pivot;
  acc_t mean;     // of x - pivot
  acc_t squares;  // sum of squared distances from the mean
} moments_t;

moments_t moments_zero(void) { return (moments_t){0, 0, 0, 0}; }
moments_t moments_of(acc_t x) { return (moments_t){1, x, 0, x - x}; }  // NaN for an infinity

moments_t moments_add(moments_t a, moments_t b) {
  // An empty side takes the other's pivot, so that its weight of zero meets no overflow.
  const acc_t pivot = a.count == 0 ? b.pivot : a.pivot;
  const acc_t distance = (b.count == 0 ? 0 : b.pivot - pivot) + (b.mean - a.mean);
  const acc_t count = a.count + b.count;
  const acc_t step = distance * (b.count / fmax(count, 1));
  return (moments_t){count, pivot, a.mean + step, a.squares + b.squares + a.count * step * distance};
}

// Two passes over the registers: the tile's mean, then the distances from it.
moments_t moments_add_tile(moments_t s, const value_t x[TILE]) {
  moments_t tile = {TILE, x[0], 0, 0};
#pragma unroll
  for (int i = 0; i < TILE; ++i) tile.mean += x[i] - tile.pivot;
  tile.mean /= TILE;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const acc_t distance = (x[i] - tile.pivot) - tile.mean;
    tile.squares += distance * distance;
  }
  return moments_add(s, tile);
}

acc_t moments_variance(moments_t s, long count, moments_params params) {
  return s.squares / fmax((acc_t)count - params.correction, 0);
}
