// Wraps the operator above, whose state merges by a sum. Each field of what its `map` gives is a term
// of a binned sum, which is rounded once, for its `finish`.

#define TERMS ((int)(sizeof(inner_state_t) / sizeof(acc_t)))

typedef union {
  inner_state_t state;
  acc_t terms[TERMS];
} terms_t;

typedef inner_params_t params_t;

typedef struct {
  binned_t sums[TERMS];
} state_t;

state_t op_identity(void) {
  state_t s;
#pragma unroll
  for (int t = 0; t < TERMS; ++t) s.sums[t] = binned_zero();
  return s;
}

state_t op_map(input_t x, long index, params_t params) {
  const terms_t mapped = {inner_op_map(x, index, params)};
  state_t s;
#pragma unroll
  for (int t = 0; t < TERMS; ++t) s.sums[t] = binned_add_term(binned_zero(), term_of(mapped.terms[t]));
  return s;
}

state_t op_combine(state_t a, state_t b, params_t params) {
#pragma unroll
  for (int t = 0; t < TERMS; ++t) a.sums[t] = binned_add(a.sums[t], b.sums[t]);
  return a;
}

result_t op_finish(state_t s, long count, int value, params_t params) {
  terms_t totals;
#pragma unroll 1
  for (int t = 0; t < TERMS; ++t) totals.terms[t] = binned_result(s.sums[t], binned_value(s.sums[t]));
  return inner_op_finish(totals.state, count, value, params);
}

state_t op_absorb(state_t s, const input_t x[TILE], const long index[TILE], params_t params) {
  terms_t mapped[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) mapped[i].state = inner_op_map(x[i], index[i], params);
#pragma unroll
  for (int t = 0; t < TERMS; ++t) {
    acc_t terms[TILE];
#pragma unroll
    for (int i = 0; i < TILE; ++i) terms[i] = mapped[i].terms[t];
    s.sums[t] = binned_add_tile(s.sums[t], terms);
  }
  return s;
}
