// Updates a cell in local memory, and returns what it held.
ulong update_private(local ulong *cell, acc_t x) {
  ulong seen = GROUP_SIZE == 1 ? *cell : guess_private(cell), expected;
  if (GROUP_SIZE == 1) {
    *cell = cell_with(seen, x);
    return seen;
  }
  do {
    expected = seen;
    seen = swap_private(cell, expected, cell_with(expected, x));
  } while (seen != expected);
  return seen;
}
