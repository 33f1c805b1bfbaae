value_t decode(ushort bits) { return vload_half(0, (const half *)&bits); }
dst_t encode(result_t x) { return half_bits(round_to_odd(x)); }
