// x / sqrt(mean of squares + eps) * weight + bias. The squares are those of x / scale, where the scale
// is a power of two near the largest magnitude, so that none overflows or underflows.

#define rms_norm_APPLIES
#define rms_norm_OPTIONAL 1, 0

typedef struct {
  acc_t eps;
} rms_norm_params;

typedef struct {
  acc_t scale, squares;
} rms_norm_state;

typedef struct {
  acc_t inverse, factor;
} rms_norm_summary;

acc_t rms_norm_square(acc_t x, acc_t scale) { return x * acc_inverse(scale) * (x * acc_inverse(scale)); }
acc_t rms_norm_rescale(rms_norm_state s, acc_t scale) { return s.squares * rms_norm_square(s.scale, scale); }

rms_norm_state rms_norm_identity(void) { return (rms_norm_state){ACC_TINY, 0}; }

rms_norm_state rms_norm_map(value_t x, long index, rms_norm_params params) {
  return (rms_norm_state){acc_scale(x), rms_norm_square(x, acc_scale(x))};
}

rms_norm_state rms_norm_combine(rms_norm_state a, rms_norm_state b, rms_norm_params params) {
  const acc_t scale = acc_raise(a.scale, b.scale);
  return (rms_norm_state){scale, rms_norm_rescale(a, scale) + rms_norm_rescale(b, scale)};
}

rms_norm_state rms_norm_absorb(rms_norm_state s, const value_t x[TILE], const long index[TILE],
                               rms_norm_params params) {
  acc_t largest = s.scale, squares = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) largest = acc_raise(largest, acc_abs(x[i]));
  const acc_t scale = acc_scale(largest);
#pragma unroll
  for (int i = 0; i < TILE; ++i) squares += rms_norm_square(x[i], scale);
  return (rms_norm_state){scale, rms_norm_rescale(s, scale) + squares};
}

// eps is one more square, and may have the larger scale.
rms_norm_summary rms_norm_finish(rms_norm_state s, long count, rms_norm_params params) {
  const acc_t scale = acc_raise(s.scale, acc_scale(sqrt(params.eps))), inverse = acc_inverse(scale);
  const acc_t mean = acc_share(rms_norm_rescale(s, scale), count);
  return (rms_norm_summary){inverse, rsqrt(mean + params.eps * inverse * inverse)};
}

result_t rms_norm_apply(value0_t x, value1_t weight, value2_t bias, long index,
                        rms_norm_summary summary, rms_norm_params params) {
  return x * summary.inverse * summary.factor * weight + bias;
}
