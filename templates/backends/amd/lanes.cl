// AMD's lanes, by the compiler's built-in functions.

#define LANES_IN_MEMORY 0
uint wave_lane(void) { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

// The word of the lane whose number differs by `mask`, which may vary between lanes.
uint lane_xor(uint word, uint mask, local uint *scratch) {
  return __builtin_amdgcn_ds_bpermute(4 * (wave_lane() ^ mask), word);
}

void subgroup_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
