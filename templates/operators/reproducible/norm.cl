// A norm with a p of 1 or 2, with the same bits in any order.

typedef norm_params NAME_params;
typedef binned_t NAME_state;
binned_t NAME_identity(void) { return binned_zero(); }
binned_t NAME_combine(binned_t a, binned_t b, norm_params params) { return binned_add(a, b); }

binned_t NAME_map(value_t x, long index, norm_params params) {
  return binned_add_term(binned_zero(), SQUARES ? product_of(x, x) : term_of(fabs((acc_t)x)));
}

binned_t NAME_absorb(binned_t s, const value_t x[TILE], const long index[TILE],
                     norm_params params) {
  acc_t sizes[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) sizes[i] = fabs((acc_t)x[i]);
  return SQUARES ? binned_add_products(s, sizes, sizes) : binned_add_tile(s, sizes);
}

result_t NAME_result(binned_t s, norm_params params, bool adds_eps, bool root) {
  const real_t powers = binned_value(s), eps = real_of_float(params.eps);
  const real_t larger = real_add(powers, real_negate(eps)).mantissa < 0 ? eps : powers;
  const real_t bounded = adds_eps ? real_add(powers, eps) : larger;
  return binned_result(s, SQUARES && root ? real_root(bounded) : bounded);
}

result_t norm_lp_max_finish(binned_t s, long count, norm_params params) {
  return NAME_result(s, params, false, true);
}

result_t norm_lp_sum_finish(binned_t s, long count, norm_params params) {
  return NAME_result(s, params, true, true);
}

result_t norm_lp_power_p_max_finish(binned_t s, long count, norm_params params) {
  return NAME_result(s, params, false, false);
}

result_t norm_lp_power_p_sum_finish(binned_t s, long count, norm_params params) {
  return NAME_result(s, params, true, false);
}

result_t norm_finish(binned_t s, long count, norm_params params) {
  return NAME_result(s, (norm_params){params.p, 0}, true, true);
}
