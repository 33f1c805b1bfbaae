// The variance of complex numbers, which is the sum of those of their two parts, or its root.

typedef moments_params NAME_params;
typedef comoments_t NAME_state;
comoments_t NAME_identity(void) { return comoments_zero(); }

comoments_t NAME_map(value0_t x, value1_t y, long index, moments_params params) {
  return comoments_of(x, y);
}

comoments_t NAME_combine(comoments_t a, comoments_t b, moments_params params) {
  return comoments_add(a, b);
}

comoments_t NAME_absorb(comoments_t s, const value0_t x[TILE], const value1_t y[TILE],
                        const long index[TILE], moments_params params) {
  return comoments_add_tile(s, x, y);
}

result_t variance_finish(comoments_t s, long count, moments_params params) {
  s = comoments_centred(s);
  return (s.xx + s.yy) / fmax((acc_t)count - params.correction, 0);
}

result_t stddev_finish(comoments_t s, long count, moments_params params) {
  return sqrt(variance_finish(s, count, params));
}
