// Each group stores its state in a slot of its own, so the slots can be folded in a fixed order.

// Each read of a slot is a trip to memory that nothing hides.
#define SLOTS_AT_ONCE (STATE_WORDS <= 8 && GROUP_SIZE > 1 ? 4 : 1)

global uint *slot_words(sink_t sink, const launch_t *launch, index_t slot, index_t output) {
  return sink.workspace + launch->tickets + (slot * launch->outputs + output) * STATE_WORDS;
}

void deposit(sink_t sink, const launch_t *launch, index_t output, state_t state) {
  const state_words_t stored = state_words(state);
  global uint *words = slot_words(sink, launch, get_group_id(1), output);
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) publish_word(words + w, stored.words[w]);
}

state_t collect(sink_t sink, const launch_t *launch, index_t slot, index_t output) {
  state_words_t stored;
  global uint *words = slot_words(sink, launch, slot, output);
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) stored.words[w] = take_word(words + w);
  return stored.state;
}
