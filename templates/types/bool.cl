value_t decode(src_t x) { return x != 0; }
dst_t encode(result_t x) { return x != 0; }
