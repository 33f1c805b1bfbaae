// NVIDIA's OpenCL has no sub-group functions, but takes inline PTX.

#define LANES_IN_MEMORY 0

// The word of the lane whose number differs by `mask`, which may vary between lanes.
uint lane_xor(uint word, uint mask, local uint *scratch) {
  __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(mask));
  return word;
}

void subgroup_barrier(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }
