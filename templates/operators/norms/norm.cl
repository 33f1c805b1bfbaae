// S^(1/p), where S is the sum of abs(x)^p. Its parameters are the norms' own norm_params.

typedef scaled_t norm_state;
scaled_t norm_identity(void) { return scaled_zero(); }
scaled_t norm_map(value_t x, long index, norm_params params) { return scaled_term(acc_abs(x), params.p); }
scaled_t norm_combine(scaled_t a, scaled_t b, norm_params params) { return scaled_add(a, b, params.p); }
result_t norm_finish(scaled_t s, long count, norm_params params) { return scaled_root(s, params.p); }

scaled_t norm_absorb(scaled_t s, const value_t x[TILE], const long index[TILE], norm_params params) {
  return scaled_add_tile(s, x, params.p);
}
