// x / max(norm, eps), for the p-norm. The norm stays in two factors, since it may overflow where no
// result does.

#define normalize_APPLIES

typedef norm_params normalize_params;
typedef scaled_t normalize_state;

typedef struct {
  acc_t scale, factor;
} normalize_summary;

scaled_t normalize_identity(void) { return scaled_zero(); }
scaled_t normalize_map(value_t x, long index, norm_params params) { return scaled_term(acc_abs(x), params.p); }
scaled_t normalize_combine(scaled_t a, scaled_t b, norm_params params) { return scaled_add(a, b, params.p); }

scaled_t normalize_absorb(scaled_t s, const value_t x[TILE], const long index[TILE], norm_params params) {
  return scaled_add_tile(s, x, params.p);
}

// The summary's scale is a power of two, near the divisor. A norm that overflows all the same gives NaN.
normalize_summary normalize_finish(scaled_t s, long count, norm_params params) {
  const acc_t root = norm_root(s.sum, params.p);
  const acc_t scale = acc_scale(acc_max(s.scale * root, params.eps)), inverse = acc_inverse(scale);
  return (normalize_summary){scale, 1 / acc_max(s.scale * inverse * root, params.eps * inverse) + (root - root)};
}

result_t normalize_apply(value_t x, long index, normalize_summary summary, norm_params params) {
  return x * acc_inverse(summary.scale) * summary.factor;
}
