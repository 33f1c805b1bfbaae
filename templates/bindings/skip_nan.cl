// Wraps the operator above: leaves NaN out, and counts the elements that stay.

typedef inner_params_t skip_nan_params;

typedef struct {
  inner_state_t inner;
  long count;
} skip_nan_state;

skip_nan_state skip_nan_identity(void) { return (skip_nan_state){inner_op_identity(), 0}; }

skip_nan_state skip_nan_map(input_t x, long index, skip_nan_params params) {
  if (input_isnan(x)) return skip_nan_identity();
  return (skip_nan_state){inner_op_map(x, index, params), 1};
}

skip_nan_state skip_nan_combine(skip_nan_state a, skip_nan_state b, skip_nan_params params) {
  return (skip_nan_state){inner_op_combine(a.inner, b.inner, params), a.count + b.count};
}

result_t skip_nan_finish(skip_nan_state s, long count, skip_nan_params params) {
  if (ALL_SKIPPED_IS_NAN && s.count == 0 && count > 0) return NAN;
  return inner_op_finish(s.inner, s.count, params);
}
