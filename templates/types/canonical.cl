// Devices differ in the NaN that they make, so every one is written as the same bits.
dst_t encode(result_t x) { return x != x ? CANONICAL_NAN : plain_encode(x); }
