// The sum of the products of the first input's conjugates with the second input.

#define NAME_MERGE sum

typedef struct {
  acc_t re, im;
} NAME_state;

NAME_state NAME_identity(void) { return (NAME_state){0, 0}; }
NAME_state NAME_combine(NAME_state a, NAME_state b) { return (NAME_state){a.re + b.re, a.im + b.im}; }
result_t NAME_finish(NAME_state s, long count) { return (result_t){s.re, s.im}; }

NAME_state NAME_map(value0_t a, value1_t b, value2_t c, value3_t d, long index) {
  return (NAME_state){acc_mul(a, c) + acc_mul(b, d), acc_mul(a, d) - acc_mul(b, c)};
}
