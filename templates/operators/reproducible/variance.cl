// The variance, with the same bits in any order.

typedef moments_params variance_params;
typedef binned_sums_t variance_state;
binned_sums_t variance_identity(void) { return binned_sums_zero(); }

binned_sums_t variance_map(value_t x, long index, moments_params params) {
  return binned_sums_with(binned_sums_zero(), x);
}

binned_sums_t variance_combine(binned_sums_t a, binned_sums_t b, moments_params params) {
  return binned_sums_add(a, b);
}

binned_sums_t variance_absorb(binned_sums_t s, const value_t x[TILE], const long index[TILE],
                              moments_params params) {
  return binned_sums_add_tile(s, x);
}

result_t variance_finish(binned_sums_t s, long count, moments_params params) {
  return binned_sums_variance(s, count, params, false);
}
