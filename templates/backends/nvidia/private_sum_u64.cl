// The assembler makes a quicker loop of this instruction than of a swap.
ulong update_contested(local ulong *cell, acc_t x) {
  ulong sum = (wide_t)x;
  __asm__ volatile("atom.shared.add.u64 %0, [%1], %0;" : "+l"(sum) : "l"(shared_address(cell)) : "memory");
  return sum;
}
