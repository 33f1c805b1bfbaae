// NVIDIA's OpenCL has no float atomics, and libclc no 64-bit ones.

// The instruction flushes subnormals. Beside a term of 2^-100 or more that changes nothing.
void atomic_sum_f32(global float *total, float x) {
  if (fabs(x) >= 0x1p-100f) {
    __asm__ volatile("red.global.add.f32 [%0], %1;" ::"l"(total), "f"(x) : "memory");
  } else if (x != 0) {
    swap_in_sum_f32(total, x);
  }
}

void atomic_sum_f64(global double *total, double x) {
  __asm__ volatile("red.global.add.f64 [%0], %1;" ::"l"(total), "d"(x) : "memory");
}

void atomic_sum_s64(global long *total, long x) {
  __asm__ volatile("red.global.add.u64 [%0], %1;" ::"l"(total), "l"(x) : "memory");
}

void atomic_sum_u64(global ulong *total, ulong x) {
  __asm__ volatile("red.global.add.u64 [%0], %1;" ::"l"(total), "l"(x) : "memory");
}

long atomic_min_s64(global long *total, long x) {
  __asm__ volatile("atom.global.min.s64 %0, [%1], %0;" : "+l"(x) : "l"(total) : "memory");
  return x;
}

ulong atomic_min_u64(global ulong *total, ulong x) {
  __asm__ volatile("atom.global.min.u64 %0, [%1], %0;" : "+l"(x) : "l"(total) : "memory");
  return x;
}

long atomic_max_s64(global long *total, long x) {
  __asm__ volatile("atom.global.max.s64 %0, [%1], %0;" : "+l"(x) : "l"(total) : "memory");
  return x;
}

ulong atomic_max_u64(global ulong *total, ulong x) {
  __asm__ volatile("atom.global.max.u64 %0, [%1], %0;" : "+l"(x) : "l"(total) : "memory");
  return x;
}

ulong atomic_cas_u64(global ulong *cell, ulong expected, ulong x) {
  __asm__ volatile("atom.global.cas.b64 %0, [%1], %2, %0;"
                   : "+l"(x)
                   : "l"(cell), "l"(expected)
                   : "memory");
  return x;
}
