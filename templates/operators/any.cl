// Whether some element is not zero. NaN is not zero.

#define any_MERGE max
typedef acc_t any_state;
any_state any_identity(void) { return 0; }
any_state any_map(value_t x, long index) { return x != 0; }
any_state any_combine(any_state a, any_state b) { return (uint)a | (uint)b; }
result_t any_finish(any_state s, long count) { return s; }
