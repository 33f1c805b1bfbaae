// Unlike exp it has no branch, and so a tile's terms overlap. Subnormal results are flushed. The
// polynomial is a Chebyshev fit to exp(r), and is within 2e-17 of it.
acc_t acc_exp(acc_t x) {
  x = x < -709 ? -709 : x;
  x = x > 710 ? 710 : x;
  const double rounder = 0x1.8p52 + 1023, shifted = fma(x, M_LOG2E, rounder), twos = shifted - rounder;
  const double r = fma(twos, -2.3190468138462996e-17, fma(twos, -M_LN2, x));
  const double terms[] = {2.510038549551032e-08, 2.7620088445409746e-07, 2.7557268459997064e-06,
                          2.4801521295954376e-05, 0.00019841269863053618, 0.0013888888917213717,
                          0.008333333333330062, 0.04166666666662413, 0.16666666666666669,
                          0.5000000000000001, 1, 1};
  double series = terms[0];
#pragma unroll
  for (int i = 1; i < 12; ++i) series = fma(series, r, terms[i]);
  return series * as_double(as_ulong(shifted) << 52);
}
