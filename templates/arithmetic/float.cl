// Arithmetic on a floating-point accumulator.

acc_t acc_lowest(void) { return -INFINITY; }
acc_t acc_highest(void) { return INFINITY; }
bool acc_isnan(acc_t x) { return x != x; }
acc_t acc_abs(acc_t x) { return fabs(x); }
acc_t acc_exp(acc_t x) { return exp(x); }
acc_t acc_add(acc_t a, acc_t b) { return a + b; }
acc_t acc_mul(acc_t a, acc_t b) { return a * b; }

// NaN wins. Equal values differ at most in the sign of zero, which the bitwise operation picks.
acc_t acc_min(acc_t a, acc_t b) {
  const acc_t smaller = ((a < b) | (a != a)) ? a : b;
  return a == b ? as_acc(as_acc_bits(a) | as_acc_bits(b)) : smaller;
}

// NaN wins. Equal values differ at most in the sign of zero, which the bitwise operation picks.
acc_t acc_max(acc_t a, acc_t b) {
  const acc_t larger = ((a > b) | (a != a)) ? a : b;
  return a == b ? as_acc(as_acc_bits(a) & as_acc_bits(b)) : larger;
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
