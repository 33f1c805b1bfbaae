// The operator, by the names that schedules use. It has no parameters.

typedef NAME_state state_t;
typedef char params_t;
state_t op_identity(void) { return NAME_identity(); }
state_t op_map(input_t x, long index, params_t params) { return NAME_map(x, index); }
state_t op_combine(state_t a, state_t b, params_t params) { return NAME_combine(a, b); }
result_t op_finish(state_t s, long count, int value, params_t params) { return NAME_finish(s, count); }

state_t op_absorb(state_t s, const input_t x[TILE], const long index[TILE], params_t params) {
  return NAME_absorb(s, x, index);
}
