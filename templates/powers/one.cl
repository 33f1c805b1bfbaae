// Norms with p = 1. The sum overflows only if the result does, so the scale stays 1.

acc_t norm_power(acc_t x, acc_t p) { return x; }
acc_t norm_root(acc_t x, acc_t p) { return x; }
acc_t norm_scale(acc_t largest) { return 1; }
acc_t norm_ratio(acc_t x, acc_t scale) { return x; }
