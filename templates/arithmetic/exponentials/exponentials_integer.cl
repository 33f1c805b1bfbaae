// exp(-n) for n below 64, as the product of a factor for each bit of n.
acc_t exp_of_minus(uint n) {
  const acc_t factors[] = {0.36787944117144233, 0.1353352832366127, 0.01831563888873418,
                           0.00033546262790251185, 1.1253517471925912e-07, 1.2664165549094176e-14};
  acc_t product = 1;
#pragma unroll
  for (int b = 0; b < 6; ++b) product *= (n & (1 << b)) ? factors[b] : 1;
  return product;
}

// Integers of up to 32 bits are compared as they are, and their differences need no general
// exponential. Beside the peak's term of 1, exp(-63) will do for anything smaller.
exponentials_t exponentials_add_tile(exponentials_t s, const value_t x[TILE]) {
  if (TILE == 1) return exponentials_add(s, exponentials_of(x[0]));
  value_t others[TILE], top = x[0], peak = min(x[0], x[TILE - 1]);
#pragma unroll
  for (int i = 1; i < TILE; ++i) {
    others[i] = min(top, x[i]);
    top = max(top, x[i]);
    peak = max(peak, others[i]);
  }
  acc_t sum = 0;
#pragma unroll
  for (int i = 1; i < TILE; ++i) sum += exp_of_minus(min((uint)peak - (uint)others[i], 63U));
  return exponentials_add(s, (exponentials_t){top, peak, sum});
}
