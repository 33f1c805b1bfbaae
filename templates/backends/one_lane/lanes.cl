// Each work-item is a sub-group of its own, and waits for no other.

#define LANES_IN_MEMORY 0
uint lane_xor(uint word, uint mask, local uint *scratch) { return word; }
void subgroup_barrier(void) {}
