value_t decode(ushort bits) { return vload_half(0, (const half *)&bits); }

dst_t encode(result_t x) {
  ushort bits;
  vstore_half_rte(round_to_odd(x), 0, (half *)&bits);
  return bits;
}
