// The sum of products. Integers are exact in 64 bits, and wrap there.

#define dot_MERGE sum
typedef acc_t dot_state;
dot_state dot_identity(void) { return 0; }
dot_state dot_map(value0_t x, value1_t y, long index) { return acc_mul(x, y); }
dot_state dot_combine(dot_state a, dot_state b) { return acc_add(a, b); }
result_t dot_finish(dot_state s, long count) { return s; }
