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
  const acc_t step = distance * acc_share(b.count, acc_raise(1, count));
  return (moments_t){count, pivot, a.mean + step,
                     a.squares + b.squares + a.count * step * distance};
}

// One pass will do: the pivot is in the tile, so the subtraction cancels a factor of TILE at most.
moments_t moments_of_tile(const value_t x[TILE], acc_t factor) {
  const acc_t pivot = x[0] * factor;
  acc_t sum = -0.0f, squares = pivot - pivot;
#pragma unroll
  for (int i = 1; i < TILE; ++i) {
    const acc_t distance = x[i] * factor - pivot;
    sum += distance;
    squares += distance * distance;
  }
  const acc_t mean = sum / TILE;
  return (moments_t){TILE, pivot, mean, squares - sum * mean};
}

moments_t moments_add_tile(moments_t s, const value_t x[TILE]) {
  return moments_add(s, moments_of_tile(x, 1));
}

acc_t moments_variance(moments_t s, long count, moments_params params) {
  return acc_divide(s.squares, fmax((acc_t)count - params.correction, 0));
}
