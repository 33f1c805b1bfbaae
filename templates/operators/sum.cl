// The sum. Integers are exact in 64 bits, and wrap there.

#define sum_MERGE sum
typedef acc_t sum_state;
sum_state sum_identity(void) { return 0; }
sum_state sum_map(value_t x, long index) { return x; }
sum_state sum_combine(sum_state a, sum_state b) { return acc_add(a, b); }
result_t sum_finish(sum_state s, long count) { return s; }

sum_state sum_absorb(sum_state s, const value_t x[TILE], const long index[TILE]) {
  return acc_add(s, tile_sum(x));
}
