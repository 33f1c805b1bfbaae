// One rescale for the tile, and one exponential for each element.
exponentials_t exponentials_add_tile(exponentials_t s, const value_t x[TILE]) {
  acc_t others[TILE], top = s.top, peak = s.peak, sum = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    others[i] = acc_cap(x[i], top);
    top = acc_raise(top, x[i]);
    peak = acc_raise(peak, others[i]);
  }
  // A 16-bit result cannot show the error of a far term, so the top will do, and saves a comparison.
  peak = acc_lower(ACC_HIGHEST, sizeof(dst_t) == 2 ? acc_raise(s.peak, top) : peak);
#pragma unroll
  for (int i = 0; i < TILE; ++i) sum += acc_exp(others[i] - peak);
  return (exponentials_t){top, peak, s.sum * acc_exp(s.peak - peak) + sum};
}
