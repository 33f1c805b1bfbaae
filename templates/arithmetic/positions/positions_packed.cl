// For a tile whose indices are evenly spaced. A narrow integer and its place in the tile share a
// word, so one comparison takes both. The radix is no power of two, since a GPU's multiplier is idle
// here and its shifter is not.
position_t position_of_tile(const value_t x[TILE], const long index[TILE], bool up, bool rises) {
  const int radix = 43, bias = (value_t)-1 < 0 ? 32768 : 0;
  uint best = up ? 0 : UINT_MAX;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const uint word = x[i] * radix + (bias * radix + (up == rises ? TILE - 1 - i : i));
    best = up ? max(best, word) : min(best, word);
  }
  const int value = best / radix, tag = best - value * radix;
  return (position_t){value - bias, position_index(index, up == rises ? TILE - 1 - tag : tag)};
}

position_t position_absorb(position_t s, const value_t x[TILE], const long index[TILE], bool up) {
  if (!INDICES_RISE && index[TILE > 1] < index[0])
    return position_choose(s, position_of_tile(x, index, up, false), up);
  return position_choose(s, position_of_tile(x, index, up, true), up);
}
