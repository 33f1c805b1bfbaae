// Floats of one byte. With two bits of fraction they have infinities, and with three only a NaN.

value_t decode(src_t bits) {
  const int size = bits & 0x7f, bias = (64 >> SRC_FRACTION_BITS) - 1;
  const float normal = as_float((size << (23 - SRC_FRACTION_BITS)) + ((127 - bias) << 23));
  const float subnormal = size * as_float((128 - bias - SRC_FRACTION_BITS) << 23);
  const float finite = size < 1 << SRC_FRACTION_BITS ? subnormal : normal;
  const int largest = SRC_FRACTION_BITS == 2 ? 0x7b : 0x7e;
  const float value = size <= largest ? finite : (size == 0x7c ? INFINITY : NAN);
  return as_float(as_uint(value) | (uint)(bits & 0x80) << 24);
}

// Rounds to nearest even. What is too large saturates, but an infinity stays one where it can.
dst_t encode(result_t x) {
  const uint bits = as_uint(round_to_odd(x)), size = bits & 0x7fffffff;
  const uint bias = (64 >> DST_FRACTION_BITS) - 1, shift = 23 - DST_FRACTION_BITS;
  const uint rebased = size - ((127 - bias) << 23);
  const uint normal = (rebased + (1 << (shift - 1)) - 1 + (rebased >> shift & 1)) >> shift;
  // The last place of this float is the smallest subnormal number.
  const float rounder = as_float((128 - bias + shift) << 23);
  const uint subnormal = as_uint(as_float(size) + rounder) - as_uint(rounder);
  const uint largest = DST_FRACTION_BITS == 2 ? 0x7b + (size == 0x7f800000) : 0x7e;
  const uint finite = min(size < (128 - bias) << 23 ? subnormal : normal, largest);
  return size > 0x7f800000 ? 0x7f : finite | bits >> 31 << 7;
}
