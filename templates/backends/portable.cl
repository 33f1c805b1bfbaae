// Portable back end: OpenCL 1.2. Its fences need not order anything between groups, so each update
// below waits for an atomic's answer, and has happened by the time the ticket is taken.

// The word of the lane whose number differs by `mask`. The whole group calls.
uint lane_xor(uint word, uint mask, local uint *scratch) {
  scratch[get_local_id(0)] = word;
  barrier(CLK_LOCAL_MEM_FENCE);
  word = scratch[get_local_id(0) ^ mask];
  barrier(CLK_LOCAL_MEM_FENCE);
  return word;
}

// True for the last of `holders` callers, who leaves the ticket at zero.
bool take_ticket(global uint *ticket, uint holders) {
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(ticket) != holders - 1) return false;
  atomic_xchg(ticket, 0);
  return true;
}

ushort half_bits(float x) {
  ushort bits;
  vstore_half_rte(x, 0, (half *)&bits);
  return bits;
}

ulong atomic_cas_u64(global ulong *cell, ulong expected, ulong x) {
  return atom_cmpxchg(cell, expected, x);
}

// Compares bits, not values, so that it ends on NaN.
void atomic_add_f64(global ulong *cell, double x) {
  ulong seen = 0, expected;
  do {
    expected = seen;
    seen = atomic_cas_u64(cell, expected, as_ulong(as_double(expected) + x));
  } while (seen != expected);
}

void atomic_add_u64(global ulong *cell, ulong x) {
  for (ulong expected = 0, seen; (seen = atomic_cas_u64(cell, expected, expected + x)) != expected;)
    expected = seen;
}

void atomic_max_u64(global ulong *cell, ulong x) {
  for (ulong seen = 0; seen < x;) seen = atomic_cas_u64(cell, seen, x);
}

void publish_word(global uint *word, uint x) {
  while (atomic_xchg(word, x) != x) continue;
}

// Reads what another group published, and leaves zero.
uint take_word(global uint *word) { return atomic_xchg(word, 0); }

// Reads what other groups accumulated, and leaves zero.
ulong take_cell(global ulong *cell) { return atom_xchg(cell, 0); }
