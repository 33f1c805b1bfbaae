// The sum of unrounded products, with the same bits in any order.

typedef binned_t NAME_state;
binned_t NAME_identity(void) { return binned_zero(); }
binned_t NAME_combine(binned_t a, binned_t b) { return binned_add(a, b); }
result_t NAME_finish(binned_t s, long count) { return binned_result(s, binned_value(s)); }

binned_t NAME_map(value0_t x, value1_t y, long index) {
  return binned_add_term(binned_zero(), product_of(x, y));
}

binned_t NAME_absorb(binned_t s, const value0_t x[TILE], const value1_t y[TILE],
                     const long index[TILE]) {
  acc_t first[TILE], second[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    first[i] = x[i];
    second[i] = y[i];
  }
  return binned_add_products(s, first, second);
}
