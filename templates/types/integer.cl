value_t decode(src_t x) { return x; }

// Rounds to nearest even, and saturates. NVIDIA's conversion does not turn NaN into 0 by itself.
dst_t encode(result_t x) { return acc_isnan(x) ? 0 : convert_dst(x); }
