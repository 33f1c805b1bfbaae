// The mean, with the same bits in any order.

typedef binned_t mean_state;
binned_t mean_identity(void) { return binned_zero(); }
binned_t mean_map(value_t x, long index) { return binned_of(x); }
binned_t mean_combine(binned_t a, binned_t b) { return binned_add(a, b); }

binned_t mean_absorb(binned_t s, const value_t x[TILE], const long index[TILE]) {
  return binned_add_values(s, x);
}

result_t mean_finish(binned_t s, long count) {
  return count == 0 ? NAN : binned_result(s, real_divide(binned_value(s), real_of(count, 0)));
}
