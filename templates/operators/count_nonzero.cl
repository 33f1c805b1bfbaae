// How many elements are not zero. NaN is not zero.

#define count_nonzero_MERGE sum
typedef acc_t count_nonzero_state;
acc_t count_nonzero_identity(void) { return 0; }
acc_t count_nonzero_map(value_t x, long index) { return x != 0; }
acc_t count_nonzero_combine(acc_t a, acc_t b) { return a + b; }
result_t count_nonzero_finish(acc_t s, long count) { return s; }

// A tile's count needs no 64 bits.
acc_t count_nonzero_absorb(acc_t s, const value_t x[TILE], const long index[TILE]) {
  int found = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) found += x[i] != 0;
  return s + found;
}
