// (x - mean) / sqrt(variance + eps) * weight + bias. The mean stays in two parts, of which the pivot is
// one of the elements, so that a mean far from zero costs no accuracy.

#define layer_norm_APPLIES
#define layer_norm_OPTIONAL 1, 0

typedef struct {
  acc_t eps;
} layer_norm_params;

typedef moments_t layer_norm_state;

typedef struct {
  acc_t pivot, mean, factor;
} layer_norm_summary;

moments_t layer_norm_identity(void) { return moments_zero(); }
moments_t layer_norm_map(value_t x, long index, layer_norm_params params) { return moments_of(x); }

moments_t layer_norm_combine(moments_t a, moments_t b, layer_norm_params params) {
  return moments_add(a, b);
}

moments_t layer_norm_absorb(moments_t s, const value_t x[TILE], const long index[TILE],
                            layer_norm_params params) {
  return moments_add_tile(s, x);
}

// A variance that overflows gives NaN, where zeros would pass for a result.
layer_norm_summary layer_norm_finish(moments_t s, long count, layer_norm_params params) {
  const acc_t variance = acc_share(s.squares, count);
  return (layer_norm_summary){s.pivot, s.mean, rsqrt(variance + params.eps) + (variance - variance)};
}

result_t layer_norm_apply(value0_t x, value1_t weight, value2_t bias, long index,
                          layer_norm_summary summary, layer_norm_params params) {
  return ((x - summary.pivot) - summary.mean) * summary.factor * weight + bias;
}
