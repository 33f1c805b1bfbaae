// The word of the lane whose number differs by `mask`, which may vary between lanes.
uint lane_xor(uint word, uint mask, local uint *scratch) {
  return intel_sub_group_shuffle(word, lane_id() ^ mask);
}
