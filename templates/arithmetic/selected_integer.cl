// The result of selecting nothing.
acc_t acc_missing(acc_t for_integers) { return for_integers; }

// The point at part * 2^-62 of the way from a to b, rounded to nearest even.
acc_t acc_between(acc_t a, acc_t b, long part) {
  const ulong distance = (ulong)b - (ulong)a, fraction = (ulong)part << 2, rest = distance * fraction;
  const ulong below = (ulong)a + mul_hi(distance, fraction);
  return below + (rest > 1UL << 63 || (rest == 1UL << 63 && below % 2 == 1));
}
