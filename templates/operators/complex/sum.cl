// The sum or the mean of complex numbers.

#define NAME_MERGE sum

typedef struct {
  acc_t re, im;
} NAME_state;

NAME_state NAME_identity(void) { return (NAME_state){0, 0}; }
NAME_state NAME_combine(NAME_state a, NAME_state b) { return (NAME_state){a.re + b.re, a.im + b.im}; }
NAME_state NAME_map(value0_t re, value1_t im, long index) { return (NAME_state){re, im}; }
result_t sum_finish(NAME_state s, long count) { return (result_t){s.re, s.im}; }
result_t mean_finish(NAME_state s, long count) { return (result_t){s.re / count, s.im / count}; }
