// max(S, eps), with the same bits in any order.

typedef norm_params norm_lp_power_p_max_params;
typedef binned_t norm_lp_power_p_max_state;
binned_t norm_lp_power_p_max_identity(void) { return binned_zero(); }

binned_t norm_lp_power_p_max_map(value_t x, long index, norm_params params) {
  return binned_power(x);
}

binned_t norm_lp_power_p_max_combine(binned_t a, binned_t b, norm_params params) {
  return binned_add(a, b);
}

binned_t norm_lp_power_p_max_absorb(binned_t s, const value_t x[TILE], const long index[TILE],
                                    norm_params params) {
  return binned_add_powers(s, x);
}

result_t norm_lp_power_p_max_finish(binned_t s, long count, norm_params params) {
  return binned_result(s, binned_at_least(s, params.eps));
}
