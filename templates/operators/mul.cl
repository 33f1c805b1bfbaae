// The product. Integers are exact in 64 bits, and wrap there.

#define mul_MERGE mul
typedef acc_t mul_state;
mul_state mul_identity(void) { return 1; }
mul_state mul_map(value_t x, long index) { return x; }
mul_state mul_combine(mul_state a, mul_state b) { return acc_mul(a, b); }
result_t mul_finish(mul_state s, long count) { return s; }
