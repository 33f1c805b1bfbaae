value_t decode(src_t x) { return x; }

// Every NaN is written as the same bits.
dst_t encode(result_t x) {
  const float nan = as_float(0x7fc00000);
  return (dst_t){x.re != x.re ? nan : x.re, x.im != x.im ? nan : x.im};
}
