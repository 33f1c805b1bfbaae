// log(sum(exp(x))), kept as peak + log(sum) so that no exponential overflows. The peak stays
// finite: infinite elements then reach the sum as 0 or infinity, and never as inf - inf.

typedef struct {
  acc_t peak, sum;
} logsumexp_state;

logsumexp_state logsumexp_identity(void) { return (logsumexp_state){-ACC_HIGHEST, 0}; }

logsumexp_state logsumexp_map(value_t x, long index) {
  const acc_t peak = fmin(fmax((acc_t)x, -ACC_HIGHEST), ACC_HIGHEST);
  return (logsumexp_state){peak, acc_exp(x - peak)};
}

logsumexp_state logsumexp_combine(logsumexp_state a, logsumexp_state b) {
  const acc_t lower = acc_exp(-fabs(a.peak - b.peak));
  return (logsumexp_state){fmax(a.peak, b.peak),
                           a.peak < b.peak ? a.sum * lower + b.sum : b.sum * lower + a.sum};
}

// One rescale for the tile, and one exponential for each element.
logsumexp_state logsumexp_absorb(logsumexp_state s, const value_t x[TILE], const long index[TILE]) {
  acc_t peak = s.peak, sum = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) peak = fmax(peak, (acc_t)x[i]);
  peak = fmin(peak, ACC_HIGHEST);
#pragma unroll
  for (int i = 0; i < TILE; ++i) sum += acc_exp(x[i] - peak);
  return (logsumexp_state){peak, s.sum * acc_exp(s.peak - peak) + sum};
}

result_t logsumexp_finish(logsumexp_state s, long count) { return s.peak + log(s.sum); }
