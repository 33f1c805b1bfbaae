// The k smallest elements, in rising order.
// The schedule selects the elements, and makes a state of them.

typedef struct {
  value_t value, next;
  long place;  // the element's index; -1 for no element
} bottomk_state;

bottomk_state bottomk_identity(void) { return (bottomk_state){0, 0, -1}; }
bottomk_state bottomk_map(value_t x, long index) { return (bottomk_state){x, x, 0}; }

bottomk_state bottomk_combine(bottomk_state a, bottomk_state b) { return a.place < 0 ? b : a; }

result_t bottomk_finish(bottomk_state s, long count) {
  return s.place < 0 ? acc_missing(acc_highest()) : s.value;
}
