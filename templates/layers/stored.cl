// A state in global memory, which is how every launch hands states to a later one.

void store_state(global uint *words, state_t state) {
  const state_words_t stored = state_words(state);
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) words[w] = stored.words[w];
}

state_t load_state(const global uint *words) {
  state_words_t stored;
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) stored.words[w] = words[w];
  return stored.state;
}
