value_t decode(src_t bits) { return as_float((uint)bits << 16); }

// Rounds to nearest even.
ushort bf16_bits(float x) {
  return x != x ? 0x7fff : (as_uint(x) + 0x7fff + ((as_uint(x) >> 16) & 1)) >> 16;
}

dst_t encode(result_t x) { return bf16_bits(round_to_odd(x)); }
