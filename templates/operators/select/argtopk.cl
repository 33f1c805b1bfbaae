// The indices of the k largest elements. Of equal elements, the first comes first.
// The schedule selects the elements, and makes a state of them.

typedef struct {
  value_t value, next;
  long place;  // the element's index; -1 for no element
} argtopk_state;

argtopk_state argtopk_identity(void) { return (argtopk_state){0, 0, -1}; }
argtopk_state argtopk_map(value_t x, long index) { return (argtopk_state){x, x, index}; }

argtopk_state argtopk_combine(argtopk_state a, argtopk_state b) { return a.place < 0 ? b : a; }

result_t argtopk_finish(argtopk_state s, long count) {
  return s.place;
}
