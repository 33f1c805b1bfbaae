// These update a cell in local memory, and return what it held.

// The swap is left out if it would change nothing, as it seldom does for a minimum or a maximum.
ulong update_contested(local ulong *cell, acc_t x) {
  ulong seen = guess_private(cell), expected;
  do {
    expected = seen;
    if (cell_with(seen, x) != seen) seen = swap_private(cell, seen, cell_with(seen, x));
  } while (seen != expected);
  return seen;
}

// No other work-item uses a cell that is `own`.
ulong update_private(local ulong *cell, acc_t x, bool own) {
  if (!own) return update_contested(cell, x);
  const ulong held = *cell;
  *cell = cell_with(held, x);
  return held;
}
