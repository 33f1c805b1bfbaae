// A partial result has a record for each output: how many elements it has folded, and then their
// state. Zeros are a record of nothing.

typedef struct {
  long count;
  state_t state;
} record_t;

record_t load_record(const global uint *records, long number) {
  const global uint *words = records + number * RECORD_WORDS;
  const long count = *(const global long *)words;
  if (count == 0) return (record_t){0, op_identity()};
  return (record_t){count, load_state(words + 2)};
}

void store_record(global uint *records, long number, state_t state, long count) {
  global uint *words = records + number * RECORD_WORDS;
  *(global long *)words = count;
  store_state(words + 2, state);
}

void add_to_record(global uint *records, long number, state_t state, long count, params_t params) {
  const record_t held = load_record(records, number);
  store_record(records, number, op_combine(held.state, state, params), held.count + count);
}
