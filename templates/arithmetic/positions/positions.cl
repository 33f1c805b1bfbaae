// What argmin and argmax share. Elements arrive in any order, so ties go to the lower index, and
// the first NaN beats everything. `up` is true for the largest element.

typedef struct {
  acc_t value;
  uindex_t index;
} position_t;

bool position_beats(acc_t a, acc_t b, bool up) { return !(up ? a <= b : a >= b) & !acc_isnan(b); }

position_t position_choose(position_t a, position_t b, bool up) {
  const bool first = position_beats(a.value, b.value, up) |
                     (!position_beats(b.value, a.value, up) & (a.index < b.index));
  return (position_t){first ? a.value : b.value, first ? a.index : b.index};
}

acc_t position_extreme(const value_t x[TILE], bool up) {
  acc_t best = x[0];
#pragma unroll
  for (int i = 1; i < TILE; ++i) best = up ? acc_max(best, x[i]) : acc_min(best, x[i]);
  return best;
}

// For indices that are evenly spaced.
uindex_t position_index(const long index[TILE], int place) {
  return (uindex_t)index[0] + place * ((uindex_t)index[TILE > 1] - (uindex_t)index[0]);
}
