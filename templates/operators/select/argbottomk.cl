// The indices of the k smallest elements. Of equal elements, the first comes first.
// The schedule selects the elements, and makes a state of them.

typedef struct {
  value_t value, next;
  long place;  // the element's index; -1 for no element
} argbottomk_state;

argbottomk_state argbottomk_identity(void) { return (argbottomk_state){0, 0, -1}; }
argbottomk_state argbottomk_map(value_t x, long index) { return (argbottomk_state){x, x, index}; }

argbottomk_state argbottomk_combine(argbottomk_state a, argbottomk_state b) { return a.place < 0 ? b : a; }

result_t argbottomk_finish(argbottomk_state s, long count) {
  return s.place;
}
