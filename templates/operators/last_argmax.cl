// The index of the last largest element, or of the last NaN.

typedef position_t last_argmax_state;
position_t last_argmax_identity(void) { return (position_t){acc_lowest(), (uindex_t)-1}; }
position_t last_argmax_map(value_t x, long index) { return (position_t){x, (uindex_t)position_mirror(index)}; }
position_t last_argmax_combine(position_t a, position_t b) { return position_choose(a, b, true); }
result_t last_argmax_finish(position_t s, long count) { return position_mirror((index_t)s.index); }

position_t last_argmax_absorb(position_t s, const value_t x[TILE], const long index[TILE]) {
  return position_absorb_last(s, x, index, true);
}
