// A cell holds the product's bits xor those of 1, so that zero is the identity.

wide_t cell_value(ulong bits) { return as_wide(bits ^ as_ulong((wide_t)1)); }

ulong cell_with(ulong bits, acc_t x) {
  return as_ulong(cell_value(bits) * (wide_t)x) ^ as_ulong((wide_t)1);
}

// Compares bits, not values, so that it ends on NaN.
void cell_update(global ulong *cell, acc_t x) {
  ulong seen = 0, expected;
  do {
    expected = seen;
    seen = atomic_cas_u64(cell, expected, cell_with(expected, x));
  } while (seen != expected);
}
