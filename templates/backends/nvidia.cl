// NVIDIA back end. Its OpenCL has no sub-group functions or float atomics, but takes inline PTX.

// The word of the lane whose number differs by `mask`. The whole group calls.
uint lane_xor(uint word, uint mask, local uint *scratch) {
  __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(mask));
  return word;
}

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

ushort half_bits(float x) {
  ushort bits;
  __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}

void atomic_add_f64(global ulong *cell, double x) {
  __asm__ volatile("red.global.add.f64 [%0], %1;" ::"l"(cell), "d"(x) : "memory");
}

void atomic_add_u64(global ulong *cell, ulong x) {
  __asm__ volatile("red.global.add.u64 [%0], %1;" ::"l"(cell), "l"(x) : "memory");
}

void atomic_max_u64(global ulong *cell, ulong x) {
  __asm__ volatile("red.global.max.u64 [%0], %1;" ::"l"(cell), "l"(x) : "memory");
}

ulong atomic_cas_u64(global ulong *cell, ulong expected, ulong x) {
  __asm__ volatile("atom.global.cas.b64 %0, [%1], %2, %0;"
                   : "+l"(x)
                   : "l"(cell), "l"(expected)
                   : "memory");
  return x;
}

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
