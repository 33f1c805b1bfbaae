// A state with no atomic form is updated under its lock. Only one work-item of a group asks for
// that, so none waits for a lane beside it.
void update_total(global TOTAL *total, state_t state, params_t its_params) {
  global uint *words = (global uint *)total;
  while (atomic_xchg(&total->lock, 1) != 0) continue;
  device_fence();
  state_words_t stored;
  for (int w = 0; w < STATE_WORDS; ++w) stored.words[w] = take_word(words + w);
  stored = state_words(op_combine(stored.state, state, its_params));
  for (int w = 0; w < STATE_WORDS; ++w) publish_word(words + w, stored.words[w]);
  device_fence();
  atomic_xchg(&total->lock, 0);
}
