// Wraps the operator above, and folds an initial value into each finished result.

typedef struct {
  inner_params_t inner;
  acc_t initial;
} params_t;

typedef inner_state_t state_t;
state_t op_identity(void) { return inner_op_identity(); }
state_t op_combine(state_t a, state_t b, params_t params) { return inner_op_combine(a, b, params.inner); }
state_t op_map(input_t x, long index, params_t params) { return inner_op_map(x, index, params.inner); }

result_t op_finish(state_t s, long count, int value, params_t params) {
  return NAME(inner_op_finish(s, count, value, params.inner), params.initial);
}

state_t op_absorb(state_t s, const input_t x[TILE], const long index[TILE], params_t params) {
  return inner_op_absorb(s, x, index, params.inner);
}
