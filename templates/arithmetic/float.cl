// Arithmetic on a floating-point accumulator.

acc_t acc_lowest(void) { return -INFINITY; }
acc_t acc_highest(void) { return INFINITY; }
bool acc_isnan(acc_t x) { return x != x; }
acc_t acc_abs(acc_t x) { return fabs(x); }
acc_t acc_exp(acc_t x) { return exp(x); }
acc_t acc_share(acc_t part, acc_t whole) { return part / whole; }
acc_t acc_add(acc_t a, acc_t b) { return a + b; }
acc_t acc_mul(acc_t a, acc_t b) { return a * b; }

// Moves a bound that is not NaN to x, if x lies beyond it. A NaN does not.
acc_t acc_raise(acc_t bound, acc_t x) { return fmax(bound, x); }
acc_t acc_lower(acc_t bound, acc_t x) { return fmin(bound, x); }

// For a divisor that many outputs share, so that its reciprocal is found once. The second step
// rounds as a division would.
acc_t acc_divide(acc_t x, acc_t divisor) {
  const acc_t reciprocal = acc_share(1, divisor), rough = x * reciprocal;
  const acc_t remainder = fma(-rough, divisor, x);
  const bool inexact = (fabs(remainder) > 0) & (fabs(remainder) < INFINITY);
  return inexact ? fma(remainder, reciprocal, rough) : rough;
}

// The two choices differ only for a NaN, which its bits joined to any others still are, and for
// zeros of both signs.
acc_t acc_min(acc_t a, acc_t b) {
  return as_acc(as_acc_bits(a < b ? a : b) | as_acc_bits(b < a ? b : a));
}

// As acc_lower, but an `x` that is NaN stays so.
acc_t acc_cap(acc_t x, acc_t bound) { return acc_min(bound, x); }

// The two choices differ only for a NaN, which its bits joined to any others still are, and for
// zeros of both signs.
acc_t acc_max(acc_t a, acc_t b) {
  const acc_t one = a > b ? a : b, other = b > a ? b : a;
  const acc_t sign = as_acc((as_acc_bits(one) ^ as_acc_bits(other)) & as_acc_bits((acc_t)-0.0f));
  return as_acc((as_acc_bits(one) | as_acc_bits(other)) ^ as_acc_bits(sign));
}

// A scale is a power of two, so scaling by it is exact. It is the one at or below x's magnitude,
// except that it and its inverse are always normal numbers.
acc_t acc_scale(acc_t x) {
  const acc_t tiny = ACC_TINY;
  return as_acc(clamp(as_acc_bits(x) & as_acc_bits((acc_t)INFINITY), as_acc_bits(tiny),
                      as_acc_bits(1 / tiny)));
}

acc_t acc_inverse(acc_t scale) { return as_acc(2 * as_acc_bits((acc_t)1) - as_acc_bits(scale)); }
int acc_exponent(acc_t scale) { return (int)(as_acc_bits(scale) >> (ACC_DIGITS - 1)) - ACC_BIAS; }

acc_t acc_two_to(int exponent) {
  return as_acc((acc_bits_t)(exponent + ACC_BIAS) << (ACC_DIGITS - 1));
}

// The size of a complex number. Scaled by a power of two, its parts' squares stay in range.
acc_t complex_abs(acc_t re, acc_t im) {
  const acc_t scale = acc_scale(fmax(fabs(re), fabs(im)));
  const acc_t a = re * acc_inverse(scale), b = im * acc_inverse(scale);
  return (fabs(re) == INFINITY) | (fabs(im) == INFINITY) ? INFINITY : scale * sqrt(a * a + b * b);
}

// Atomic cells hold doubles, so that adding to one loses nothing that a float would keep.
typedef double wide_t;
wide_t as_wide(ulong bits) { return as_double(bits); }
void atomic_add_wide(global ulong *cell, wide_t x) { atomic_sum_f64((global double *)cell, x); }

// An unsigned integer that sorts as x does, -0 below +0.
ulong acc_to_rank(acc_t x) {
  const long bits = as_long((wide_t)x);
  return bits < 0 ? ~bits : bits ^ LONG_MIN;
}

acc_t acc_from_rank(ulong rank) { return as_wide(as_long(rank) < 0 ? rank ^ LONG_MIN : ~rank); }
