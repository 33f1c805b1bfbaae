value_t decode(src_t bits) { return as_float((uint)bits << 16); }

// Rounds to nearest even.
dst_t encode(result_t x) {
  const uint bits = as_uint(round_to_odd(x));
  return acc_isnan(x) ? 0x7fc0 : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
}
