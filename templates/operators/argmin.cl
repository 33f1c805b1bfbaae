// The index of the first smallest element, or of the first NaN. The identity has the highest index:
// it loses to every element.

typedef position_t argmin_state;
position_t argmin_identity(void) { return (position_t){acc_highest(), (uindex_t)-1}; }
position_t argmin_map(value_t x, long index) { return (position_t){x, (uindex_t)index}; }
position_t argmin_combine(position_t a, position_t b) { return position_choose(a, b, false); }
result_t argmin_finish(position_t s, long count) { return (index_t)s.index; }

position_t argmin_absorb(position_t s, const value_t x[TILE], const long index[TILE]) {
  return position_absorb(s, x, index, false);
}
