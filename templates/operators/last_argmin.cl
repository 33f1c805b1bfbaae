// The index of the last smallest element, or of the last NaN.

typedef position_t last_argmin_state;
position_t last_argmin_identity(void) { return (position_t){acc_highest(), (uindex_t)-1}; }
position_t last_argmin_map(value_t x, long index) { return (position_t){x, (uindex_t)position_mirror(index)}; }
position_t last_argmin_combine(position_t a, position_t b) { return position_choose(a, b, false); }
result_t last_argmin_finish(position_t s, long count) { return position_mirror((index_t)s.index); }

position_t last_argmin_absorb(position_t s, const value_t x[TILE], const long index[TILE]) {
  return position_absorb_last(s, x, index, false);
}
