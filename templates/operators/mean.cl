// The arithmetic mean. The state is a float for integers too, so that it never wraps.

#define mean_MERGE sum
typedef acc_t mean_state;
mean_state mean_identity(void) { return 0; }
mean_state mean_map(value_t x, long index) { return x; }
mean_state mean_combine(mean_state a, mean_state b) { return a + b; }
result_t mean_finish(mean_state s, long count) { return acc_divide(s, count); }

mean_state mean_absorb(mean_state s, const value_t x[TILE], const long index[TILE]) {
  return s + tile_sum(x);
}
