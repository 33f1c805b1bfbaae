// A state as 32-bit words, in which form it moves between lanes and groups.

#define STATE_WORDS ((int)(sizeof(state_t) + 3) / 4)

typedef union {
  uint words[STATE_WORDS];
  state_t state;
} state_words_t;

state_words_t state_words(state_t state) {
  state_words_t all = {{0}};
  all.state = state;
  return all;
}
