// From gfx10 on there are no row broadcasts. Each row takes lane 15 of the other in their place.
uint row_below(uint word, uint distance, local uint *scratch) {
  return __builtin_amdgcn_permlanex16(word, word, ~0u, ~0u, false, false);
}

uint last_lane(uint word, uint lanes, local uint *scratch) {
  return lane_xor(word, ~wave_lane() & (lanes - 1), scratch);
}
