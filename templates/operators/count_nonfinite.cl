// How many elements are NaN or infinite. Only for those is x - x not zero.

#define count_nonfinite_MERGE sum
typedef acc_t count_nonfinite_state;
acc_t count_nonfinite_identity(void) { return 0; }
acc_t count_nonfinite_map(value_t x, long index) { return x - x != 0; }
acc_t count_nonfinite_combine(acc_t a, acc_t b) { return a + b; }
result_t count_nonfinite_finish(acc_t s, long count) { return s; }

// A tile's count needs no 64 bits.
acc_t count_nonfinite_absorb(acc_t s, const value_t x[TILE], const long index[TILE]) {
  int found = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) found += x[i] - x[i] != 0;
  return s + found;
}
