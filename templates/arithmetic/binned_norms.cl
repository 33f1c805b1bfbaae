// What the reproducible norms share. Their p is 2 if SQUARES, and otherwise 1.

binned_t binned_power(acc_t x) {
  return binned_add_term(binned_zero(), SQUARES ? product_of(x, x) : term_of(fabs(x)));
}

binned_t binned_add_powers(binned_t s, const value_t x[TILE]) {
  acc_t sizes[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) sizes[i] = fabs((acc_t)x[i]);
  if (!SQUARES) return binned_add_tile(s, sizes);
#pragma unroll 1
  for (int i = 0; i < TILE; ++i) s = binned_add_term(s, product_of(sizes[i], sizes[i]));
  return s;
}

real_t binned_plus(binned_t s, acc_t eps) { return real_add(binned_value(s), real_of_float(eps)); }

real_t binned_at_least(binned_t s, acc_t eps) {
  const real_t powers = binned_value(s), least = real_of_float(eps);
  return real_add(powers, real_negate(least)).mantissa < 0 ? least : powers;
}

real_t binned_root(real_t x) { return SQUARES ? real_root(x) : x; }
