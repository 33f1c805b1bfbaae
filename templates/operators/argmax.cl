// The index of the first largest element, or of the first NaN. Elements arrive in any order, so
// ties go to the lower index. The identity has the highest index: it loses to every element.

typedef struct {
  acc_t value;
  uindex_t index;
} argmax_state;

argmax_state argmax_identity(void) { return (argmax_state){acc_lowest(), (uindex_t)-1}; }
argmax_state argmax_map(value_t x, long index) { return (argmax_state){x, (uindex_t)index}; }
result_t argmax_finish(argmax_state s, long count) { return (index_t)s.index; }

bool argmax_beats(acc_t a, acc_t b) { return !(a <= b) & !acc_isnan(b); }

argmax_state argmax_combine(argmax_state a, argmax_state b) {
  const bool first =
      argmax_beats(a.value, b.value) | (!argmax_beats(b.value, a.value) & (a.index < b.index));
  return (argmax_state){first ? a.value : b.value, first ? a.index : b.index};
}

// Finds the tile's maximum first, and looks for its index only if it can win.
argmax_state argmax_absorb(argmax_state s, const value_t x[TILE], const long index[TILE]) {
  argmax_state best = {x[0], (uindex_t)-1};
#pragma unroll
  for (int i = 1; i < TILE; ++i) best.value = acc_max(best.value, x[i]);
  if (best.value < s.value) return s;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const bool hit = (x[i] == best.value) | acc_isnan(x[i]);
    best.index = min(best.index, hit ? (uindex_t)index[i] : (uindex_t)-1);
  }
  return argmax_combine(s, best);
}
