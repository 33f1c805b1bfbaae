// exp(x) / sum(exp(x)), with the peak taken from each x so that no exponential overflows. The state's
// peak stays finite, so that a tile of -inf adds nothing, and not NaN.

#define softmax_APPLIES

typedef struct {
  acc_t peak, sum;
} softmax_state;

typedef struct {
  acc_t peak, factor;
} softmax_summary;

softmax_state softmax_identity(void) { return (softmax_state){-ACC_HIGHEST, 0}; }

softmax_state softmax_map(value_t x, long index) {
  const acc_t peak = acc_lower(ACC_HIGHEST, acc_raise(-ACC_HIGHEST, x));
  const acc_t beyond = x - peak;  // 0 unless x is infinite or NaN
  return (softmax_state){peak, beyond < 0 ? 0 : 1 + beyond};
}

softmax_state softmax_combine(softmax_state a, softmax_state b) {
  const acc_t lower = acc_exp(-fabs(a.peak - b.peak));
  const bool rises = a.peak < b.peak;
  return (softmax_state){rises ? b.peak : a.peak,
                         (rises ? a.sum : b.sum) * lower + (rises ? b.sum : a.sum)};
}

softmax_state softmax_absorb(softmax_state s, const value_t x[TILE], const long index[TILE]) {
  acc_t peak = s.peak, sum = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) peak = acc_raise(peak, x[i]);
  peak = acc_lower(ACC_HIGHEST, peak);
#pragma unroll
  for (int i = 0; i < TILE; ++i) sum += acc_exp(x[i] - peak);
  return (softmax_state){peak, s.sum * acc_exp(s.peak - peak) + sum};
}

// An infinite element makes all the results NaN.
softmax_summary softmax_finish(softmax_state s, long count) {
  return (softmax_summary){s.peak, acc_share(1, s.sum) + (s.sum - s.sum)};
}

result_t softmax_apply(value_t x, long index, softmax_summary summary) {
  return acc_exp(x - summary.peak) * summary.factor;
}
