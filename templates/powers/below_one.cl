// Norms with p below 1. No term can overflow, but a scaled sum's root could: the scale stays 1.

acc_t norm_power(acc_t x, acc_t p) { return pow(x, p); }
acc_t norm_root(acc_t x, acc_t p) { return pow(x, 1 / p); }
acc_t norm_scale(acc_t largest) { return 1; }
acc_t norm_ratio(acc_t x, acc_t scale) { return x; }
