// The entropy, in nats, of the softmax of a row of logits. A logit of -infinity has no weight.

typedef struct {
  acc_t peak;    // finite, and no less than any logit so far
  acc_t sum;     // of exp(x - peak)
  acc_t moment;  // the sum of (x - peak) * exp(x - peak)
} entropy_state;

entropy_state entropy_identity(void) { return (entropy_state){-FLT_MAX, 0, 0}; }

// The same state, counted from a peak that is no lower. The bound keeps infinity out of a product.
entropy_state entropy_at(entropy_state s, acc_t peak) {
  const acc_t drop = s.peak - peak < -1000 ? -1000 : s.peak - peak, weight = exp(drop);
  return (entropy_state){peak, s.sum * weight, (s.moment + drop * s.sum) * weight};
}

entropy_state entropy_map(value_t x, long index) {
  return entropy_at((entropy_state){x, 1, 0}, fmax((acc_t)x, (acc_t)-FLT_MAX));
}

entropy_state entropy_combine(entropy_state a, entropy_state b) {
  a = entropy_at(a, fmax(a.peak, b.peak));
  b = entropy_at(b, a.peak);
  return (entropy_state){a.peak, a.sum + b.sum, a.moment + b.moment};
}

// Finding the tile's peak first leaves one exponential for each logit.
entropy_state entropy_absorb(entropy_state s, const value_t x[TILE], const long index[TILE]) {
  acc_t peak = s.peak, sum = 0, moment = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) peak = x[i] > peak ? x[i] : peak;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const entropy_state term = entropy_at((entropy_state){x[i], 1, 0}, peak);
    sum += term.sum;
    moment += term.moment;
  }
  s = entropy_at(s, peak);
  return (entropy_state){peak, s.sum + sum, s.moment + moment};
}

result_t entropy_finish(entropy_state s, long count) { return log(s.sum) - s.moment / s.sum; }
