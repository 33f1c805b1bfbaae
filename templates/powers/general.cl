// Norms with p above 1. The scale is the largest element itself, whose term is then 1 however large
// p is. Testing for equality also settles 0 / 0 and inf / inf.

acc_t norm_power(acc_t x, acc_t p) { return pow(x, p); }
acc_t norm_root(acc_t x, acc_t p) { return pow(x, 1 / p); }
acc_t norm_scale(acc_t largest) { return largest; }
acc_t norm_ratio(acc_t x, acc_t scale) { return x == scale ? 1 : x / scale; }
