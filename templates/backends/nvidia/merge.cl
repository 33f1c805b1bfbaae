// True for the last of `holders` callers, who sees what the others wrote and leaves the ticket at
// zero. mem_fence would not do: here it orders nothing between groups.
bool take_ticket(global uint *ticket, uint holders) {
  uint taken;
  __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                   : "=r"(taken)
                   : "l"(ticket), "r"(holders - 1)
                   : "memory");
  return taken == holders - 1;
}

void add_to_cell(global ulong *cell, ulong x) { atomic_sum_u64(cell, x); }
void raise_cell(global ulong *cell, ulong x) { atomic_max_u64(cell, x); }
void publish_word(volatile global uint *word, uint x) { *word = x; }

// Reads what another group published, and leaves zero.
uint take_word(volatile global uint *word) {
  const uint x = *word;
  *word = 0;
  return x;
}

// Reads what other groups accumulated, and leaves zero.
ulong take_cell(volatile global ulong *cell) {
  const ulong x = *cell;
  *cell = 0;
  return x;
}

// Returns the sum that the cell held before.
double fetch_and_add(global ulong *cell, double x) {
  __asm__ volatile("atom.global.add.f64 %0, [%1], %0;" : "+d"(x) : "l"(cell) : "memory");
  return x;
}

ulong shared_address(local ulong *cell) { return (ulong)cell; }
ulong guess_private(volatile local ulong *cell) { return *cell; }

ulong swap_private(local ulong *cell, ulong expected, ulong x) {
  __asm__ volatile("atom.shared.cas.b64 %0, [%1], %2, %0;"
                   : "+l"(x)
                   : "l"(shared_address(cell)), "l"(expected)
                   : "memory");
  return x;
}
