// The last of equal extremes is the first one if the indices are mirrored. The mirror leaves the
// identity's index of -1 where it is.

long position_mirror(long index) { return -2 - index; }

position_t position_absorb_last(position_t s, const value_t x[TILE], const long index[TILE], bool up) {
  value_t reversed[TILE];
  long mirrored[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    reversed[i] = x[TILE - 1 - i];
    mirrored[i] = position_mirror(index[TILE - 1 - i]);
  }
  return position_absorb(s, reversed, mirrored, up);
}
