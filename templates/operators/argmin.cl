// The index of the first smallest element, or of the first NaN. Elements arrive in any order, so
// ties go to the lower index. The identity has the highest index: it loses to every element.

typedef struct {
  acc_t value;
  uindex_t index;
} argmin_state;

argmin_state argmin_identity(void) { return (argmin_state){acc_highest(), (uindex_t)-1}; }
argmin_state argmin_map(value_t x, long index) { return (argmin_state){x, (uindex_t)index}; }
result_t argmin_finish(argmin_state s, long count) { return (index_t)s.index; }

bool argmin_beats(acc_t a, acc_t b) { return !(a >= b) & !acc_isnan(b); }

argmin_state argmin_combine(argmin_state a, argmin_state b) {
  const bool first =
      argmin_beats(a.value, b.value) | (!argmin_beats(b.value, a.value) & (a.index < b.index));
  return (argmin_state){first ? a.value : b.value, first ? a.index : b.index};
}

// Finds the tile's minimum first, and looks for its index only if it can win.
argmin_state argmin_absorb(argmin_state s, const value_t x[TILE], const long index[TILE]) {
  argmin_state best = {x[0], (uindex_t)-1};
#pragma unroll
  for (int i = 1; i < TILE; ++i) best.value = acc_min(best.value, x[i]);
  if (best.value > s.value) return s;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const bool hit = (x[i] == best.value) | acc_isnan(x[i]);
    best.index = min(best.index, hit ? (uindex_t)index[i] : (uindex_t)-1);
  }
  return argmin_combine(s, best);
}
