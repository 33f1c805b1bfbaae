// The square root of the variance.

typedef moments_params stddev_params;
typedef moments_t stddev_state;
moments_t stddev_identity(void) { return moments_zero(); }
moments_t stddev_map(value_t x, long index, moments_params params) { return moments_of(x); }

moments_t stddev_combine(moments_t a, moments_t b, moments_params params) {
  return moments_add(a, b);
}

moments_t stddev_absorb(moments_t s, const value_t x[TILE], const long index[TILE],
                        moments_params params) {
  return moments_add_tile(s, x);
}

result_t stddev_finish(moments_t s, long count, moments_params params) {
  return sqrt(moments_variance(s, count, params));
}
