// Merging groups in OpenCL 1.2. Each update waits for an atomic's answer, so whatever the fence is
// worth, it has happened by the time the ticket is taken.

// True for the last of `holders` callers, who leaves the ticket at zero.
bool take_ticket(global uint *ticket, uint holders) {
  device_fence();
  if (atomic_inc(ticket) != holders - 1) return false;
  device_fence();
  atomic_xchg(ticket, 0);
  return true;
}

void add_to_cell(global ulong *cell, ulong x) {
  for (ulong expected = 0, seen; (seen = atomic_cas_u64(cell, expected, expected + x)) != expected;)
    expected = seen;
}

void raise_cell(global ulong *cell, ulong x) {
  for (ulong seen = 0; seen < x;) seen = atomic_cas_u64(cell, seen, x);
}

// The word was zero. Nothing may depend on `x`, which can be a state's undefined padding.
void publish_word(global uint *word, uint x) {
  if (atomic_xchg(word, x) != 0) atomic_xchg(word, x);
}

// Reads what another group published, and leaves zero.
uint take_word(global uint *word) { return atomic_xchg(word, 0); }

// Reads what other groups accumulated, and leaves zero.
ulong take_cell(global ulong *cell) { return atom_xchg(cell, 0); }

// Returns the sum that the cell held before.
double fetch_and_add(global ulong *cell, double x) {
  ulong seen = 0, expected;
  do {
    expected = seen;
    seen = atomic_cas_u64(cell, expected, as_ulong(as_double(expected) + x));
  } while (seen != expected);
  return as_double(seen);
}

// For cells in local memory. A plain read would race with the swaps of other work-items.
ulong guess_private(local ulong *cell) { return 0; }

ulong swap_private(local ulong *cell, ulong expected, ulong x) {
  return atom_cmpxchg(cell, expected, x);
}
