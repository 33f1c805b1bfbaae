// The largest element. NaN propagates, and -0 is below +0.

#define max_MERGE max
typedef acc_t max_state;
max_state max_identity(void) { return acc_lowest(); }
max_state max_map(value_t x, long index) { return x; }
max_state max_combine(max_state a, max_state b) { return acc_max(a, b); }
result_t max_finish(max_state s, long count) { return s; }
