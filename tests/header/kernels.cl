// Kernels for the header's tests, as a user would write them.
#include "clfold.h"

// Two reductions, of types of different sizes, share their scratch.
#ifndef NO_64_BIT_ATOMICS
CLFOLD_KERNEL void sum_and_max(const global int *x, uint n, global int *sum, global long *max) {
  local uint scratch[CLFOLD_SCRATCH_WORDS(33, long)];
  const bool active = get_global_id(0) < n;
  const int mine = active ? x[get_global_id(0)] : 999;
  clfold_device_reduce_sum_s32(sum, mine, active, scratch);
  clfold_device_reduce_max_s64(max, mine, active, scratch);
}
#endif

kernel void add_each(const global float *x, global float *total) {
  clfold_atomic_sum_f32(total, x[get_global_id(0)]);
}

// Sub-group k goes round k + 1 times, and passes a value along its lanes through local memory.
CLFOLD_KERNEL void diverge(global uint *out) {
  local uint scratch[CLFOLD_SCRATCH_WORDS(128, uint)], passed[128];
  const uint first = get_local_id(0) - clfold_lane();
  uint total = 0;
  for (uint turn = 0; turn <= clfold_subgroup_id(); ++turn) {
    passed[get_local_id(0)] = turn + 1;
    clfold_subgroup_barrier();
    const uint x = passed[first + (clfold_lane() + 1) % CLFOLD_SUBGROUP_SIZE];
    clfold_subgroup_barrier();
    total += clfold_subgroup_all_reduce_sum_u32(x, CLFOLD_SUBGROUP_SIZE, scratch);
  }
  out[get_local_id(0)] = total;
}
