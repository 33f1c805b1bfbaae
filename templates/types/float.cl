value_t decode(src_t x) { return x; }
dst_t encode(result_t x) { return convert_dst(x); }
