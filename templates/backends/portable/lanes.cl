// Portable lanes exchange through local memory, so the whole group must call.

#define LANES_IN_MEMORY 1

// The word of the lane whose number differs by `mask`, which may vary between lanes. Without
// `volatile`, PoCL 7 mixes up the words of a state.
uint lane_xor(uint word, uint mask, volatile local uint *scratch) {
  scratch[item_id()] = word;
  barrier(CLK_LOCAL_MEM_FENCE);
  word = scratch[item_id() ^ mask];
  barrier(CLK_LOCAL_MEM_FENCE);
  return word;
}

void subgroup_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }
