// A sum as a user would write it, with none of the optional hooks.

typedef float plain_sum_state;
float plain_sum_identity(void) { return 0; }
float plain_sum_map(value_t x, long index) { return x; }
float plain_sum_combine(float a, float b) { return a + b; }
result_t plain_sum_finish(float s, long count) { return s; }
