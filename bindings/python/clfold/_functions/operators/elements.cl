// The number of elements that are folded.

typedef int elements_state;

elements_state elements_identity(void) { return 0; }
elements_state elements_map(value_t x, long index) { return 0; }
elements_state elements_combine(elements_state a, elements_state b) { return 0; }
result_t elements_finish(elements_state s, long count) { return count; }
