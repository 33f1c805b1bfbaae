// Whether no element is zero. NaN is not zero.

#define all_MERGE min
typedef acc_t all_state;
all_state all_identity(void) { return 1; }
all_state all_map(value_t x, long index) { return x != 0; }
all_state all_combine(all_state a, all_state b) { return (uint)a & (uint)b; }
result_t all_finish(all_state s, long count) { return s; }
