// The mean of the first input, weighted by the second.
#define weighted_FRACTIONAL
#define weighted_MERGE sum

typedef struct {
  acc_t total, weight;
} weighted_state;

weighted_state weighted_identity(void) { return (weighted_state){0, 0}; }

weighted_state weighted_map(value0_t x, value1_t w, long index) {
  return (weighted_state){(acc_t)x * w, w};
}

weighted_state weighted_combine(weighted_state a, weighted_state b) {
  return (weighted_state){a.total + b.total, a.weight + b.weight};
}

result_t weighted_finish(weighted_state s, long count) {
  return s.weight == 0 ? NAN : s.total / s.weight;
}
