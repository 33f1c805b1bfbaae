// The weighted sum of squared distances from the weighted mean, over the weights' sum less the
// correction. As in arithmetic/comoments.cl, the sums are about a pivot that follows the mean.

typedef moments_params weighted_variance_params;

typedef struct {
  acc_t weight, pivot;
  acc_t sum, squares;  // weighted, of the distances from the pivot
} weighted_variance_state;

typedef weighted_variance_state weighted_sums_t;

weighted_sums_t weighted_variance_identity(void) { return (weighted_sums_t){0, 0, 0, 0}; }

weighted_sums_t weighted_variance_map(value0_t x, value1_t weight, long index, moments_params params) {
  return (weighted_sums_t){weight, x, (acc_t)x - (acc_t)x, 0};
}

weighted_sums_t weighted_variance_about(weighted_sums_t s, acc_t pivot) {
  const acc_t distance = s.pivot - pivot, sum = s.sum + s.weight * distance;
  return (weighted_sums_t){s.weight, pivot, sum, s.squares + distance * (s.sum + sum)};
}

// The new pivot is a step away from the heavier side's, so a light side far off cannot blur it.
weighted_sums_t weighted_variance_combine(weighted_sums_t a, weighted_sums_t b, moments_params params) {
  const bool first = fabs(a.weight) >= fabs(b.weight);
  const acc_t heavy = first ? a.pivot : b.pivot, light = first ? b.pivot : a.pivot;
  const acc_t both = acc_raise(ACC_TINY, fabs(a.weight) + fabs(b.weight));
  const acc_t pivot = heavy + (light - heavy) * acc_share(fabs(first ? b.weight : a.weight), both);
  a = weighted_variance_about(a, pivot);
  b = weighted_variance_about(b, pivot);
  return (weighted_sums_t){a.weight + b.weight, pivot, a.sum + b.sum, a.squares + b.squares};
}

// A tile's pivot is its heaviest element.
weighted_sums_t weighted_variance_absorb(weighted_sums_t s, const value0_t x[TILE],
                                         const value1_t weight[TILE], const long index[TILE],
                                         moments_params params) {
  weighted_sums_t tile = {0, x[0], 0, 0};
  acc_t heaviest = fabs((acc_t)weight[0]);
#pragma unroll
  for (int i = 1; i < TILE; ++i) {
    tile.pivot = fabs((acc_t)weight[i]) > heaviest ? (acc_t)x[i] : tile.pivot;
    heaviest = acc_raise(heaviest, fabs((acc_t)weight[i]));
  }
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const acc_t distance = (acc_t)x[i] - tile.pivot, term = acc_mul(weight[i], distance);
    tile.weight += weight[i];
    tile.sum += term;
    tile.squares += term * distance;
  }
  return weighted_variance_combine(s, tile, params);
}

result_t weighted_variance_finish(weighted_sums_t s, long count, moments_params params) {
  const acc_t divisor = params.correction > 0 ? fmax(s.weight - params.correction, 0) : s.weight;
  return s.weight == 0 ? NAN : (s.squares - s.sum * (s.sum / s.weight)) / divisor;
}
