// The gradient of an RMS norm's input, from that input x, the result's gradient dy, and the weight if
// there is one. With r = 1 / sqrt(mean(x^2) + eps) and g = dy * weight, it is r * (g - x * r^2 * mean(x * g)).
//
//   clfold run x.npy dy.npy weight.npy --operator rms_norm_backward.cl --axes 1 --eps 1e-5 -o dx.npy

#define rms_norm_backward_APPLIES
#define rms_norm_backward_OPTIONAL 1

typedef struct {
  acc_t eps;
} rms_norm_backward_params;

typedef struct {
  acc_t squares, products;
} rms_norm_backward_state;

typedef struct {
  acc_t r, slope;
} rms_norm_backward_summary;

rms_norm_backward_state rms_norm_backward_identity(void) { return (rms_norm_backward_state){0, 0}; }

rms_norm_backward_state rms_norm_backward_map(value0_t x, value1_t dy, value2_t weight, long index,
                                              rms_norm_backward_params params) {
  return (rms_norm_backward_state){(acc_t)x * x, (acc_t)x * dy * weight};
}

rms_norm_backward_state rms_norm_backward_combine(rms_norm_backward_state a, rms_norm_backward_state b,
                                                  rms_norm_backward_params params) {
  return (rms_norm_backward_state){a.squares + b.squares, a.products + b.products};
}

rms_norm_backward_summary rms_norm_backward_finish(rms_norm_backward_state s, long count,
                                                   rms_norm_backward_params params) {
  const acc_t r = rsqrt(s.squares / count + params.eps);
  return (rms_norm_backward_summary){r, r * r * s.products / count};
}

result_t rms_norm_backward_apply(value0_t x, value1_t dy, value2_t weight, long index,
                                 rms_norm_backward_summary summary, rms_norm_backward_params params) {
  return summary.r * ((acc_t)dy * weight - x * summary.slope);
}
