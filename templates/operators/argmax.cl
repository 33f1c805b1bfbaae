// The index of the first largest element, or of the first NaN. The identity has the highest index:
// it loses to every element.

typedef position_t argmax_state;
position_t argmax_identity(void) { return (position_t){acc_lowest(), (uindex_t)-1}; }
position_t argmax_map(value_t x, long index) { return (position_t){x, (uindex_t)index}; }
position_t argmax_combine(position_t a, position_t b) { return position_choose(a, b, true); }
result_t argmax_finish(position_t s, long count) { return (index_t)s.index; }

position_t argmax_absorb(position_t s, const value_t x[TILE], const long index[TILE]) {
  return position_absorb(s, x, index, true);
}
