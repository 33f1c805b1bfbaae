// The result of selecting nothing.
acc_t acc_missing(acc_t for_integers) { return for_integers; }

// The point at a part of the way from a to b, rounded to nearest even. `part` is the bits of a double
// below 1.
acc_t acc_between(acc_t a, acc_t b, long part) {
  const int shift = 1022 - (int)(part >> 52);
  const ulong fraction = shift < 64 ? ((ulong)part << 11 | 1UL << 63) >> shift : 0;
  const ulong distance = (ulong)b - (ulong)a, rest = distance * fraction;
  const ulong below = (ulong)a + mul_hi(distance, fraction);
  return below + (rest > 1UL << 63 || (rest == 1UL << 63 && below % 2 == 1));
}
