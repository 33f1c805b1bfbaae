// The sum or the mean, with the same bits in any order.

typedef binned_t NAME_state;
binned_t NAME_identity(void) { return binned_zero(); }
binned_t NAME_map(value_t x, long index) { return binned_add_term(binned_zero(), term_of(x)); }
binned_t NAME_combine(binned_t a, binned_t b) { return binned_add(a, b); }

binned_t NAME_absorb(binned_t s, const value_t x[TILE], const long index[TILE]) {
  acc_t terms[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) terms[i] = x[i];
  return binned_add_tile(s, terms);
}

result_t sum_finish(binned_t s, long count) { return binned_result(s, binned_value(s)); }

result_t mean_finish(binned_t s, long count) {
  return count == 0 ? NAN : binned_result(s, real_divide(binned_value(s), real_of(count, 0)));
}
