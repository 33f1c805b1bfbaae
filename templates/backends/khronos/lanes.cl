// PoCL makes its shuffles of local memory and barriers.
#define LANES_IN_MEMORY (!INDEPENDENT_SUBGROUPS)

// The word of the lane whose number differs by `mask`, which may vary between lanes.
uint lane_xor(uint word, uint mask, local uint *scratch) {
  return sub_group_shuffle(word, lane_id() ^ mask);
}

void subgroup_barrier(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }
