// The product of complex numbers.

typedef struct {
  acc_t re, im;
} NAME_state;

NAME_state NAME_identity(void) { return (NAME_state){1, 0}; }
NAME_state NAME_map(value0_t re, value1_t im, long index) { return (NAME_state){re, im}; }
result_t NAME_finish(NAME_state s, long count) { return (result_t){s.re, s.im}; }

NAME_state NAME_combine(NAME_state a, NAME_state b) {
  return (NAME_state){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
