value_t decode(ushort bits) { return vload_half(0, (const half *)&bits); }

ushort half_bits(float x) {
  ushort bits;
  vstore_half_rte(x, 0, (half *)&bits);
  return bits;
}

dst_t encode(result_t x) { return half_bits(round_to_odd(x)); }
