// The variance of bytes, from exact sums.

#define variance_MERGE sum
typedef moments_params variance_params;
typedef byte_sums_t variance_state;
byte_sums_t variance_identity(void) { return byte_sums_zero(); }
byte_sums_t variance_map(value_t x, long index, moments_params params) { return byte_sums_of(x); }

byte_sums_t variance_combine(byte_sums_t a, byte_sums_t b, moments_params params) {
  return byte_sums_add(a, b);
}

byte_sums_t variance_absorb(byte_sums_t s, const value_t x[TILE], const long index[TILE],
                            moments_params params) {
  return byte_sums_add_tile(s, x);
}

result_t variance_finish(byte_sums_t s, long count, moments_params params) {
  return byte_sums_variance(s, count, params);
}
