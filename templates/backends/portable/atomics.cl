// Atomics in OpenCL 1.2, which has none for floats.

void atomic_sum_s32(global int *total, int x) { atomic_add(total, x); }
void atomic_sum_u32(global uint *total, uint x) { atomic_add(total, x); }
void atomic_sum_s64(global long *total, long x) { atom_add(total, x); }
void atomic_sum_u64(global ulong *total, ulong x) { atom_add(total, x); }
int atomic_min_s32(global int *total, int x) { return atomic_min(total, x); }
uint atomic_min_u32(global uint *total, uint x) { return atomic_min(total, x); }
long atomic_min_s64(global long *total, long x) { return atom_min(total, x); }
ulong atomic_min_u64(global ulong *total, ulong x) { return atom_min(total, x); }
int atomic_max_s32(global int *total, int x) { return atomic_max(total, x); }
uint atomic_max_u32(global uint *total, uint x) { return atomic_max(total, x); }
long atomic_max_s64(global long *total, long x) { return atom_max(total, x); }
ulong atomic_max_u64(global ulong *total, ulong x) { return atom_max(total, x); }
void atomic_sum_f32(global float *total, float x) { swap_in_sum_f32(total, x); }

ulong atomic_cas_u64(global ulong *cell, ulong expected, ulong x) {
  return atom_cmpxchg(cell, expected, x);
}

// Compares bits, not values, so that it ends on NaN.
void atomic_sum_f64(global double *total, double x) {
  ulong seen = 0, expected;
  do {
    expected = seen;
    seen = atomic_cas_u64((global ulong *)total, expected, as_ulong(as_double(expected) + x));
  } while (seen != expected);
}

// Floats sort as signed integers do if the sign bit is clear, and against unsigned ones if it is
// set. NaN is written as the bits that neither kind of update replaces, and so is one that the
// total started as.

void atomic_min_f32(global float *total, float x) {
  const float old = as_int(x) >= 0 ? as_float(atomic_min_s32((global int *)total, as_int(x)))
                                  : as_float(atomic_max_u32((global uint *)total, as_uint(x)));
  if ((x != x) | (old != old)) atomic_max_u32((global uint *)total, UINT_MAX);
}

void atomic_max_f32(global float *total, float x) {
  const float old = as_int(x) >= 0 ? as_float(atomic_max_s32((global int *)total, as_int(x)))
                                  : as_float(atomic_min_u32((global uint *)total, as_uint(x)));
  if ((x != x) | (old != old)) atomic_max_s32((global int *)total, INT_MAX);
}

void atomic_min_f64(global double *total, double x) {
  const double old = as_long(x) >= 0 ? as_double(atomic_min_s64((global long *)total, as_long(x)))
                                    : as_double(atomic_max_u64((global ulong *)total, as_ulong(x)));
  if ((x != x) | (old != old)) atomic_max_u64((global ulong *)total, ULONG_MAX);
}

void atomic_max_f64(global double *total, double x) {
  const double old = as_long(x) >= 0 ? as_double(atomic_max_s64((global long *)total, as_long(x)))
                                    : as_double(atomic_min_u64((global ulong *)total, as_ulong(x)));
  if ((x != x) | (old != old)) atomic_max_s64((global long *)total, LONG_MAX);
}
