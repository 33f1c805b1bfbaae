// What the schedule reads: elements of the source.

typedef input_t item_t;
state_t item_state(item_t x, long index, params_t params) { return op_map(x, index, params); }
