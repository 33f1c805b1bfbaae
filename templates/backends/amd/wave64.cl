uint row_below(uint word, uint distance, local uint *scratch) {
  return distance == 16 ? DPP(word, ROW_BCAST_15) : DPP(word, ROW_BCAST_31);
}

uint last_lane(uint word, uint lanes, local uint *scratch) {
  if (lanes == 64) return __builtin_amdgcn_readlane(word, 63);
  return lane_xor(word, ~wave_lane() & (lanes - 1), scratch);
}
