// x times the destination type's largest value, over the largest magnitude. That quotient could
// overflow, so x and the magnitude are first scaled by a power of two.

#define quantize_APPLIES

typedef acc_t quantize_state;

typedef struct {
  acc_t inverse, factor;
} quantize_summary;

quantize_state quantize_identity(void) { return 0; }
quantize_state quantize_map(value_t x, long index) { return acc_abs(x); }
quantize_state quantize_combine(quantize_state a, quantize_state b) { return acc_max(a, b); }

quantize_summary quantize_finish(quantize_state largest, long count) {
  const acc_t inverse = acc_inverse(acc_scale(largest));
  return (quantize_summary){inverse, largest == 0 ? 0 : acc_divide(DST_HIGHEST, largest * inverse)};
}

result_t quantize_apply(value_t x, long index, quantize_summary summary) {
  return x * summary.inverse * summary.factor;
}
