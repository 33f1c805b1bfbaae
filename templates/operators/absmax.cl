// The largest magnitude. NaN propagates. An integer's is unsigned, so the lowest value's fits.

#define absmax_MERGE max
typedef acc_t absmax_state;
absmax_state absmax_identity(void) { return 0; }
absmax_state absmax_map(value_t x, long index) { return acc_abs(x); }
absmax_state absmax_combine(absmax_state a, absmax_state b) { return acc_max(a, b); }
result_t absmax_finish(absmax_state s, long count) { return s; }
