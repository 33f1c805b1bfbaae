// With one reduced axis, a tile's indices rise evenly. Finds the tile's extreme first, and looks
// for its place only if it can win.
position_t position_absorb(position_t s, const value_t x[TILE], const long index[TILE], bool up) {
  const acc_t best = position_extreme(x, up);
  if (up ? best < s.value : best > s.value) return s;
  int place = TILE - 1;
#pragma unroll
  for (int i = TILE - 2; i >= 0; --i) place = x[i] == best ? i : place;
  if (acc_isnan(best)) {
#pragma unroll
    for (int i = TILE - 2; i >= 0; --i) place = acc_isnan(x[i]) ? i : place;
  }
  return position_choose(s, (position_t){best, position_index(index, place)}, up);
}
