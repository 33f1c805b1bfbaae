// Norms with p = 2. Scales are powers of two, so that rescaling is exact and needs no division.

acc_t norm_power(acc_t x, acc_t p) { return x * x; }
acc_t norm_root(acc_t x, acc_t p) { return sqrt(x); }

acc_t norm_scale(acc_t largest) {
  const acc_t power_of_two = as_acc(as_acc_bits(largest) & as_acc_bits((acc_t)INFINITY));
  return fmin(fmax(power_of_two, ACC_TINY), 1 / ACC_TINY);
}

acc_t norm_ratio(acc_t x, acc_t scale) {
  return x * as_acc(2 * as_acc_bits((acc_t)1) - as_acc_bits(scale));
}
