// The sum of the products of the distances from the two means, over the count less the correction.

typedef moments_params covariance_params;
typedef comoments_t covariance_state;
comoments_t covariance_identity(void) { return comoments_zero(); }

comoments_t covariance_map(value0_t x, value1_t y, long index, moments_params params) {
  return comoments_of(x, y);
}

comoments_t covariance_combine(comoments_t a, comoments_t b, moments_params params) {
  return comoments_add(a, b);
}

comoments_t covariance_absorb(comoments_t s, const value0_t x[TILE], const value1_t y[TILE],
                              const long index[TILE], moments_params params) {
  return comoments_add_tile(s, x, y);
}

result_t covariance_finish(comoments_t s, long count, moments_params params) {
  return comoments_centred(s).xy / fmax((acc_t)count - params.correction, 0);
}
