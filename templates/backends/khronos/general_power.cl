// Intel's GPU compiler takes a minute over a kernel with a copy of pow for each element in flight,
// and a second over one that calls it.

#define NOT_INLINED __attribute__((noinline))
NOT_INLINED acc_t norm_power(acc_t x, acc_t p) { return pow(x, p); }
