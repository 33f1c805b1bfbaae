// On x86 these are one instruction each, and fmax and fmin are three.
acc_t acc_raise(acc_t bound, acc_t x) { return x > bound ? x : bound; }
acc_t acc_lower(acc_t bound, acc_t x) { return x < bound ? x : bound; }
acc_t acc_cap(acc_t x, acc_t bound) { return bound < x ? bound : x; }
