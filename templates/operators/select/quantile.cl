// The quantiles at q, as NumPy's.
// The schedule selects the elements, and makes a state of them.

typedef struct {
  value_t value, next;
  long place;  // how far the result lies towards `next`; -1 for no element
} quantile_state;

quantile_state quantile_identity(void) { return (quantile_state){0, 0, -1}; }
quantile_state quantile_map(value_t x, long index) { return (quantile_state){x, x, 0}; }

quantile_state quantile_combine(quantile_state a, quantile_state b) { return a.place < 0 ? b : a; }

result_t quantile_finish(quantile_state s, long count) {
  return s.place < 0 ? acc_missing(0) : acc_between(s.value, s.next, s.place);
}
