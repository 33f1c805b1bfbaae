// The variance or its root, with the same bits in any order: (count * squares - sum^2) / count,
// over the count less the correction. That cancels only where the elements are close together, and
// then the bins hold every bit of both sums.

typedef moments_params NAME_params;

typedef struct {
  binned_t sum, squares;
} NAME_state;

NAME_state NAME_identity(void) { return (NAME_state){binned_zero(), binned_zero()}; }

NAME_state NAME_map(value_t x, long index, moments_params params) {
  return (NAME_state){binned_add_term(binned_zero(), term_of(x)),
                      binned_add_term(binned_zero(), product_of(x, x))};
}

NAME_state NAME_combine(NAME_state a, NAME_state b, moments_params params) {
  return (NAME_state){binned_add(a.sum, b.sum), binned_add(a.squares, b.squares)};
}

NAME_state NAME_absorb(NAME_state s, const value_t x[TILE], const long index[TILE],
                       moments_params params) {
  acc_t terms[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) terms[i] = x[i];
  return (NAME_state){binned_add_tile(s.sum, terms), binned_add_products(s.squares, terms, terms)};
}

// count * squares - sum^2.
real_t NAME_spread(NAME_state s, long count) {
  long sum[LIMBS], squares[LIMBS], spread[2 * LIMBS + 4] = {0};
  const int exponent = 2 * binned_limbs(s.sum, sum);
  // The squares' bins start about BINS above those of the squared sum, unless all elements are 0.
  const int shift = clamp((binned_limbs(s.squares, squares) - exponent) / BIN_BITS, 0, BINS + 1);
  limbs_carry(sum, LIMBS);
  limbs_carry(squares, LIMBS);
#pragma unroll 1
  for (int i = 0; i < LIMBS; ++i) {
#pragma unroll 1
    for (int j = 0; j < LIMBS; ++j) spread[i + j] -= sum[i] * sum[j];
#pragma unroll 1
    for (int j = 0; j < 3; ++j)
      spread[shift + i + j] += squares[i] * (count >> BIN_BITS * j & ((1 << BIN_BITS) - 1));
  }
  return real_of_limbs(spread, 2 * LIMBS + 4, exponent);
}

result_t NAME_result(NAME_state s, long count, moments_params params, bool root) {
  const real_t n = real_of(count, 0), spread = NAME_spread(s, count);
  const real_t divisor = real_add(n, real_negate(real_of_float(params.correction)));
  if ((s.sum.infinities != 0) | (count == 0)) return NAN;
  if (divisor.mantissa <= 0) return spread.mantissa == 0 ? NAN : INFINITY;
  const real_t variance = real_divide(real_divide(spread, n), divisor);
  return real_to_float(root ? real_root(variance) : variance);
}

result_t variance_finish(NAME_state s, long count, moments_params params) {
  return NAME_result(s, count, params, false);
}

result_t stddev_finish(NAME_state s, long count, moments_params params) {
  return NAME_result(s, count, params, true);
}
