// Keeps the first bad position of each list, as its complement, so that zero means none.
void report(global uint *status, int list, index_t position) {
  if (status) atomic_max(status + list, ~(uint)min((ulong)position, 0xfffffffeUL));
}
