// With one reduced axis, a tile's indices rise evenly. A narrow integer and its place in the tile
// share a word, so one comparison takes both. The radix is no power of two, since a GPU's
// multiplier is idle here and its shifter is not.
position_t position_absorb(position_t s, const value_t x[TILE], const long index[TILE], bool up) {
  const int radix = 43, bias = (value_t)-1 < 0 ? 32768 : 0;
  uint best = up ? 0 : UINT_MAX;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const uint word = x[i] * radix + (bias * radix + (up ? TILE - 1 - i : i));
    best = up ? max(best, word) : min(best, word);
  }
  const int value = best / radix, tag = best - value * radix;
  const position_t tile = {value - bias, position_index(index, up ? TILE - 1 - tag : tag)};
  return position_choose(s, tile, up);
}
