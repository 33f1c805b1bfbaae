// On x86, and for f64 on most GPUs, a comparison takes fewer instructions than fmax and fmin do.
acc_t acc_raise(acc_t bound, acc_t x) { return x > bound ? x : bound; }
acc_t acc_lower(acc_t bound, acc_t x) { return x < bound ? x : bound; }
acc_t acc_cap(acc_t x, acc_t bound) { return bound < x ? bound : x; }
