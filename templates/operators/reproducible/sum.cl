// The sum, with the same bits in any order.

typedef binned_t sum_state;
binned_t sum_identity(void) { return binned_zero(); }
binned_t sum_map(value_t x, long index) { return binned_of(x); }
binned_t sum_combine(binned_t a, binned_t b) { return binned_add(a, b); }

binned_t sum_absorb(binned_t s, const value_t x[TILE], const long index[TILE]) {
  return binned_add_values(s, x);
}

result_t sum_finish(binned_t s, long count) { return binned_result(s, binned_value(s)); }
