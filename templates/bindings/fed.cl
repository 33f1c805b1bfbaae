// Wraps the operator above, and feeds it what fed_input makes of each element.

typedef inner_state_t state_t;
state_t op_identity(void) { return inner_op_identity(); }
state_t op_combine(state_t a, state_t b, params_t params) { return inner_op_combine(a, b, params.inner); }

state_t op_map(input_t x, long index, params_t params) {
  return inner_op_map(fed_input(x, params), index, params.inner);
}

result_t op_finish(state_t s, long count, int value, params_t params) {
  return inner_op_finish(s, count, value, params.inner);
}

state_t op_absorb(state_t s, const input_t x[TILE], const long index[TILE], params_t params) {
  fed_input_t fed[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) fed[i] = fed_input(x[i], params);
  return inner_op_absorb(s, fed, index, params.inner);
}

summary_t op_summarise(state_t s, long count, params_t params) {
  return inner_op_summarise(s, count, params.inner);
}

result_t op_apply(input_t x, long index, summary_t summary, params_t params) {
  return inner_op_apply(fed_input(x, params), index, summary, params.inner);
}
