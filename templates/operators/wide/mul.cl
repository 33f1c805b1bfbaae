// The product of floats, as mantissa * 2^exponent, so that only the result can overflow or
// underflow. Zeros, infinities and NaN stay in the mantissa.

typedef struct {
  acc_t mantissa;
  long exponent;
} NAME_state;

// Returns x without its scale, and adds that to the exponent. A subnormal x comes back below 1.
acc_t NAME_split(acc_t x, int *exponent) {
  const acc_t scale = acc_scale(x);
  *exponent += acc_exponent(scale);
  return x * acc_inverse(scale);
}

NAME_state NAME_of(acc_t x, long exponent) {
  int more = 0;
  const acc_t mantissa = NAME_split(x, &more);
  return (NAME_state){mantissa, exponent + more};
}

NAME_state NAME_identity(void) { return (NAME_state){1, 0}; }
NAME_state NAME_map(value_t x, long index) { return NAME_of(x, 0); }

NAME_state NAME_combine(NAME_state a, NAME_state b) {
  return NAME_of(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

// In f32 the mantissas of six subnormals would underflow, so the product is split after every four.
NAME_state NAME_absorb(NAME_state s, const value_t x[TILE], const long index[TILE]) {
  acc_t product = s.mantissa;
  int exponent = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    product *= NAME_split(x[i], &exponent);
    if (i % 4 == 3 || i == TILE - 1) product = NAME_split(product, &exponent);
  }
  return (NAME_state){product, s.exponent + exponent};
}

// Two factors reach past both ends of the range, and only the second can round. Intel's CPU runtime
// cannot link ldexp in sub-groups of 32.
result_t NAME_finish(NAME_state s, long count) {
  const long most = 2 * (ACC_BIAS - 1);
  const int exponent = (int)clamp(s.exponent, -most, most);
  return s.mantissa * acc_two_to(exponent / 2) * acc_two_to(exponent - exponent / 2);
}

typedef acc_t NAME_plain;
NAME_state NAME_from_plain(NAME_plain product) { return NAME_of(product, 0); }
