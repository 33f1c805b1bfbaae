// The cross-entropy of a row of logits with its label: log(sum(exp(x))) - x[label]. The labels are
// a second input of shape [rows, 1], which broadcasts along the row. A label outside the row picks
// nothing, so leave such rows out of a mean loss. A logit of -infinity has no weight.

typedef struct {
  acc_t peak;    // finite, and no less than any logit so far
  acc_t sum;     // of exp(x - peak)
  acc_t picked;  // the label's logit
} cross_entropy_state;

cross_entropy_state cross_entropy_identity(void) {
  return (cross_entropy_state){-FLT_MAX, 0, 0};
}

cross_entropy_state cross_entropy_map(value0_t x, value1_t label, long index) {
  const acc_t peak = fmax((acc_t)x, (acc_t)-FLT_MAX);
  return (cross_entropy_state){peak, exp(x - peak), index == label ? x : 0};
}

cross_entropy_state cross_entropy_combine(cross_entropy_state a, cross_entropy_state b) {
  const acc_t peak = fmax(a.peak, b.peak);
  const acc_t sum = a.sum * exp(a.peak - peak) + b.sum * exp(b.peak - peak);
  return (cross_entropy_state){peak, sum, a.picked + b.picked};
}

// Finding the tile's peak first leaves one exponential for each logit.
cross_entropy_state cross_entropy_absorb(cross_entropy_state s, const value0_t x[TILE],
                                         const value1_t label[TILE], const long index[TILE]) {
  acc_t peak = s.peak, sum = 0, picked = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) peak = x[i] > peak ? x[i] : peak;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    sum += exp(x[i] - peak);
    picked += index[i] == label[i] ? x[i] : 0;
  }
  return (cross_entropy_state){peak, s.sum * exp(s.peak - peak) + sum, s.picked + picked};
}

result_t cross_entropy_finish(cross_entropy_state s, long count) {
  return (s.peak - s.picked) + log(s.sum);
}
