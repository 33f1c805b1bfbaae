// Wraps the operator above: leaves out NaN or what a mask hides, and counts the elements that stay.

typedef inner_params_t params_t;

typedef struct {
  inner_state_t inner;
  long count;
} state_t;

state_t op_identity(void) { return (state_t){inner_op_identity(), 0}; }

state_t op_map(input_t x, long index, params_t params) {
  if (input_is_left_out(x)) return op_identity();
  return (state_t){inner_op_map(x, index, params), 1};
}

state_t op_combine(state_t a, state_t b, params_t params) {
  return (state_t){inner_op_combine(a.inner, b.inner, params), a.count + b.count};
}

result_t op_finish(state_t s, long count, int value, params_t params) {
  if (ALL_SKIPPED_IS_NAN && s.count == 0 && count > 0) return NAN;
  return inner_op_finish(s.inner, s.count, value, params);
}

// A tile of which nothing is left out takes the wrapped operator's own way.
state_t op_absorb(state_t s, const input_t x[TILE], const long index[TILE], params_t params) {
  int count = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) count += !input_is_left_out(x[i]);
  if (count == TILE) return (state_t){inner_op_absorb(s.inner, x, index, params), s.count + TILE};
  inner_state_t tile = op_map(x[0], index[0], params).inner;
#pragma unroll
  for (int i = 1; i < TILE; ++i)
    tile = inner_op_combine(tile, op_map(x[i], index[i], params).inner, params);
  return op_combine(s, (state_t){tile, count}, params);
}

summary_t op_summarise(state_t s, long count, params_t params) {
  return inner_op_summarise(s.inner, s.count, params);
}

// A NaN that was skipped reaches the operator, and so stays NaN.
result_t op_apply(input_t x, long index, summary_t summary, params_t params) {
  const result_t result = inner_op_apply(x, index, summary, params);
  return input_is_masked(x) ? op_left_out() : result;
}
