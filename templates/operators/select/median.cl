// The middle element, or the mean of the two middle ones.
// The schedule selects the elements, and makes a state of them.

typedef struct {
  value_t value, next;
  long place;  // how far the result lies towards `next`; -1 for no element
} median_state;

median_state median_identity(void) { return (median_state){0, 0, -1}; }
median_state median_map(value_t x, long index) { return (median_state){x, x, 0}; }

median_state median_combine(median_state a, median_state b) { return a.place < 0 ? b : a; }

result_t median_finish(median_state s, long count) {
  return s.place < 0 ? acc_missing(0) : acc_between(s.value, s.next, s.place);
}
