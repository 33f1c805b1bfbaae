// Divides by multiplying with the divisor's reciprocal.
uindex_t divide(uindex_t x, index_t divisor, uindex_t reciprocal) {
  return (mul_hi(x, reciprocal) + x) >> (INDEX_BITS - clz(divisor - 1));
}
