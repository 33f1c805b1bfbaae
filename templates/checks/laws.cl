// Tries an operator's laws. Each work-item takes one sample, of TILE elements, and for each law makes
// two states that should be equal.

#define LAWS 7
#define VIEWS 3

// What the host compares: the state, and the results that it leads to alone and with other states.
void record_side(global uint *states, global result_t *results, int side, state_t s, long count,
                 state_t other, input_t x, params_t params) {
  store_state(states + side * STATE_BYTES / 4, s);
  const state_t more = op_combine(s, other, params);
  const int value = get_global_id(0) % RESULT_VALUES;
  results[side * VIEWS] = result_of(s, count, value, x, params);
  results[side * VIEWS + 1] = result_of(more, count + 1, value, x, params);
  results[side * VIEWS + 2] = result_of(op_combine(other, more, params), count + 2, value, x, params);
}

kernel void try_laws(const global input_t *samples, global uint *states, global result_t *results,
                     const global params_t *all_params) {
  const params_t params = *all_params;
  const int sample = get_global_id(0);
  input_t x[TILE];
  long index[TILE];
  state_t mapped[TILE], whole = op_map(samples[sample * (TILE + 1) + TILE], 0, params);
  const state_t first = whole;
  for (int i = 0; i < TILE; ++i) {
    x[i] = samples[sample * (TILE + 1) + i];
    index[i] = 1 + i;
    mapped[i] = op_map(x[i], index[i], params);
    whole = op_combine(whole, mapped[i], params);
  }
  const state_t a = mapped[0], b = mapped[1], c = mapped[2], ab = op_combine(a, b, params);
  // In the order of the laws in checking/laws.cpp.
  const state_t sides[2 * LAWS] = {
      op_combine(op_identity(), a, params), a,
      op_combine(a, op_identity(), params), a,
      op_combine(op_combine(op_identity(), op_identity(), params), a, params), a,
      ab, op_combine(b, a, params),
      op_combine(ab, c, params), op_combine(a, op_combine(b, c, params), params),
      ab, b,
      op_absorb(first, x, index, params), whole};
  const long counts[LAWS] = {1, 1, 1, 2, 3, 2, TILE + 1};
  for (int side = 0; side < 2 * LAWS; ++side) {
    record_side(states + sample * 2 * LAWS * STATE_BYTES / 4, results + sample * 2 * LAWS * VIEWS,
                side, sides[side], counts[side / 2], mapped[3], x[0], params);
  }
}
