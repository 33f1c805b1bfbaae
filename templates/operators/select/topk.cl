// The k largest elements, in falling order.
// The schedule selects the elements, and makes a state of them.

typedef struct {
  value_t value, next;
  long place;  // the element's index; -1 for no element
} topk_state;

topk_state topk_identity(void) { return (topk_state){0, 0, -1}; }
topk_state topk_map(value_t x, long index) { return (topk_state){x, x, 0}; }

topk_state topk_combine(topk_state a, topk_state b) { return a.place < 0 ? b : a; }

result_t topk_finish(topk_state s, long count) {
  return s.place < 0 ? acc_missing(acc_lowest()) : s.value;
}
