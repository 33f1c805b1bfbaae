// A cell holds the product's bits xor those of 1, so that zero is the identity.

wide_t cell_value(ulong bits) { return as_wide(bits ^ as_ulong((wide_t)1)); }

// Compares bits, not values, so that it ends on NaN.
void cell_update(global ulong *cell, acc_t x) {
  ulong seen = 0, expected;
  do {
    expected = seen;
    const wide_t product = cell_value(expected) * (wide_t)x;
    seen = atomic_cas_u64(cell, expected, as_ulong(product) ^ as_ulong((wide_t)1));
  } while (seen != expected);
}
