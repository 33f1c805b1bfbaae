// Finds the tile's extreme first, and looks for its index only if it can win.
position_t position_absorb(position_t s, const value_t x[TILE], const long index[TILE], bool up) {
  position_t best = {position_extreme(x, up), (uindex_t)-1};
  if (up ? best.value < s.value : best.value > s.value) return s;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const bool hit = (x[i] == best.value) | acc_isnan(x[i]);
    best.index = min(best.index, hit ? (uindex_t)index[i] : (uindex_t)-1);
  }
  return position_choose(s, best, up);
}
