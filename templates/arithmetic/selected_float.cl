// The result of selecting nothing.
acc_t acc_missing(acc_t for_integers) { return NAN; }

// The point at a part of the way from a to b. `part` is the bits of a double below 1, since the device
// may lack that type. The point is found from the nearer end, and never overflows.
acc_t acc_between(acc_t a, acc_t b, long part) {
  if (part == 0 || a == b) return a;
  if (fabs(a) == INFINITY || fabs(b) == INFINITY) return a + b;
  const long digits = (part & 0xfffffffffffffL) | 1L << 52;
  int shift = 1023 - (int)(part >> 52);
  const bool late = shift == 1;
  acc_t near = (acc_t)digits * 0x1p-52f;
  for (; shift > 30; shift -= 30) near *= 0x1p-30f;
  near *= (acc_t)(1 << (30 - shift)) * 0x1p-30f;
  const acc_t far = late ? (acc_t)((1L << 53) - digits) * 0x1p-53f : 1 - near, distance = b - a;
  if (fabs(distance) == INFINITY) return fma(a, far, b * near);
  return late ? fma(-distance, far, b) : fma(distance, near, a);
}
