// Here a local pointer is a generic address, which the instruction for shared memory does not take.
ulong swap_private(local ulong *cell, ulong expected, ulong x) {
  return atom_cmpxchg(cell, expected, x);
}
