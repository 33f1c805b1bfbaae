// The square root of the variance of bytes, from exact sums.

#define stddev_MERGE sum
typedef moments_params stddev_params;
typedef byte_sums_t stddev_state;
byte_sums_t stddev_identity(void) { return byte_sums_zero(); }
byte_sums_t stddev_map(value_t x, long index, moments_params params) { return byte_sums_of(x); }

byte_sums_t stddev_combine(byte_sums_t a, byte_sums_t b, moments_params params) {
  return byte_sums_add(a, b);
}

byte_sums_t stddev_absorb(byte_sums_t s, const value_t x[TILE], const long index[TILE],
                          moments_params params) {
  return byte_sums_add_tile(s, x);
}

result_t stddev_finish(byte_sums_t s, long count, moments_params params) {
  return sqrt(byte_sums_variance(s, count, params));
}
