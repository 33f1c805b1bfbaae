// The mean of the first input, with the second as its weights. Weights that sum to zero give NaN.

#define weighted_mean_MERGE sum

typedef struct {
  acc_t total, weight;
} weighted_mean_state;

weighted_mean_state weighted_mean_identity(void) { return (weighted_mean_state){0, 0}; }

weighted_mean_state weighted_mean_map(value0_t x, value1_t weight, long index) {
  return (weighted_mean_state){acc_mul(x, weight), weight};
}

weighted_mean_state weighted_mean_combine(weighted_mean_state a, weighted_mean_state b) {
  return (weighted_mean_state){a.total + b.total, a.weight + b.weight};
}

result_t weighted_mean_finish(weighted_mean_state s, long count) {
  return s.weight == 0 ? NAN : s.total / s.weight;
}
