// With one reduced axis, a tile's indices rise evenly. Vector code cannot leave early, so this
// scans every tile.
position_t position_absorb(position_t s, const value_t x[TILE], const long index[TILE], bool up) {
  acc_t best = x[0];
  int place = 0;
#pragma unroll
  for (int i = 1; i < TILE; ++i) {
    const bool beats = position_beats(x[i], best, up);
    best = beats ? x[i] : best;
    place = beats ? i : place;
  }
  return position_choose(s, (position_t){best, position_index(index, place)}, up);
}
