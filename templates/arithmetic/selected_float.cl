// The result of selecting nothing.
acc_t acc_missing(acc_t for_integers) { return NAN; }

// The point at part * 2^-62 of the way from a to b. It starts from the nearer end, and overflows only
// if an end is infinite.
acc_t acc_between(acc_t a, acc_t b, long part) {
  if (part == 0 || a == b) return a;
  const acc_t near = (acc_t)part * 0x1p-62f, far = (acc_t)((1L << 62) - part) * 0x1p-62f, distance = b - a;
  if (!(fabs(distance) < INFINITY)) return fma(a, far, b * near);
  return near < 0.5f ? fma(distance, near, a) : fma(-distance, far, b);
}
