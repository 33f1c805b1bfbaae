// How many elements are not left out.

#define count_MERGE sum
typedef acc_t count_state;
acc_t count_identity(void) { return 0; }
acc_t count_map(value_t x, long index) { return 1; }
acc_t count_combine(acc_t a, acc_t b) { return a + b; }
result_t count_finish(acc_t s, long count) { return s; }
