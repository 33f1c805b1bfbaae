// The sum of squared distances from the mean, over the count less the correction.

typedef moments_params variance_params;
typedef moments_t variance_state;
moments_t variance_identity(void) { return moments_zero(); }
moments_t variance_map(value_t x, long index, moments_params params) { return moments_of(x); }

moments_t variance_combine(moments_t a, moments_t b, moments_params params) {
  return moments_add(a, b);
}

moments_t variance_absorb(moments_t s, const value_t x[TILE], const long index[TILE],
                          moments_params params) {
  return moments_add_tile(s, x);
}

result_t variance_finish(moments_t s, long count, moments_params params) {
  return moments_variance(s, count, params);
}
