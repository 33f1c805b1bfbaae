// S + eps, where S is the sum of abs(x)^p.

#define norm_lp_power_p_sum_MERGE sum
typedef norm_params norm_lp_power_p_sum_params;
typedef acc_t norm_lp_power_p_sum_state;
acc_t norm_lp_power_p_sum_identity(void) { return 0; }
acc_t norm_lp_power_p_sum_combine(acc_t a, acc_t b, norm_params params) { return a + b; }

acc_t norm_lp_power_p_sum_map(value_t x, long index, norm_params params) {
  return norm_power(acc_abs(x), params.p);
}

result_t norm_lp_power_p_sum_finish(acc_t s, long count, norm_params params) {
  return s + params.eps;
}
