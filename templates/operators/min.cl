// The smallest element. NaN propagates, and -0 is below +0.

#define min_MERGE min
typedef acc_t min_state;
min_state min_identity(void) { return acc_highest(); }
min_state min_map(value_t x, long index) { return x; }
min_state min_combine(min_state a, min_state b) { return acc_min(a, b); }
result_t min_finish(min_state s, long count) { return s; }
