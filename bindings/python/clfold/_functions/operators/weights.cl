// The sum of the second input, at the positions that are folded.
#define weights_FRACTIONAL
#define weights_MERGE sum

typedef acc_t weights_state;

weights_state weights_identity(void) { return 0; }
weights_state weights_map(value0_t x, value1_t w, long index) { return w; }
weights_state weights_combine(weights_state a, weights_state b) { return a + b; }
result_t weights_finish(weights_state s, long count) { return s; }
