// (S + eps)^(1/p), where S is the sum of abs(x)^p.

typedef norm_params norm_lp_sum_params;
typedef scaled_t norm_lp_sum_state;
scaled_t norm_lp_sum_identity(void) { return scaled_zero(); }

scaled_t norm_lp_sum_map(value_t x, long index, norm_params params) {
  return scaled_term(acc_abs(x), params.p);
}

scaled_t norm_lp_sum_combine(scaled_t a, scaled_t b, norm_params params) {
  return scaled_add(a, b, params.p);
}

scaled_t norm_lp_sum_absorb(scaled_t s, const value_t x[TILE], const long index[TILE],
                            norm_params params) {
  return scaled_add_tile(s, x, params.p);
}

result_t norm_lp_sum_finish(scaled_t s, long count, norm_params params) {
  return scaled_root(scaled_add(s, scaled_total(params.eps, params.p), params.p), params.p);
}
