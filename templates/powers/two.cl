// Norms with p = 2. Scales are powers of two, so that rescaling is exact and needs no division.

acc_t norm_power(acc_t x, acc_t p) { return x * x; }
acc_t norm_root(acc_t x, acc_t p) { return sqrt(x); }
acc_t norm_scale(acc_t largest) { return acc_scale(largest); }
acc_t norm_ratio(acc_t x, acc_t scale) { return x * acc_inverse(scale); }
