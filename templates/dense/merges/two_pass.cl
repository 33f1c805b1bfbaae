// Each group stores its state, and a second launch folds them.

void deposit(sink_t sink, const launch_t *launch, index_t output, state_t state) {
  const state_words_t stored = state_words(state);
  global uint *words = sink.workspace + (get_group_id(1) * launch->outputs + output) * STATE_WORDS;
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) words[w] = stored.words[w];
}
