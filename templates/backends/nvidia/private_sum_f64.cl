// The assembler makes a quicker loop of this instruction than of a swap.
ulong update_contested(local ulong *cell, acc_t x) {
  double sum = x;
  __asm__ volatile("atom.shared.add.f64 %0, [%1], %0;" : "+d"(sum) : "l"(shared_address(cell)) : "memory");
  return as_ulong(sum);
}
