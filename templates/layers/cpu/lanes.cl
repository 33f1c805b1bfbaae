// On a CPU, a group is one work-item, which holds a state for each of several lanes. Each loop over
// lanes holds scalar code, of which the compiler makes vector code.

typedef char scratch_t;

#define LANE_WORDS ((int)((sizeof(state_t) - 1) / sizeof(lane_word_t)) + 1)

typedef union {
  lane_word_t words[LANE_WORDS];
  state_t state;
} lane_words_t;

// The states are stored word by word, so that one field of neighbouring lanes is a vector.
typedef struct {
  lane_word_t words[LANE_WORDS][LANES];
} lanes_t;

state_t lane_state(const lanes_t *lanes, int lane) {
  lane_words_t stored;
#pragma unroll
  for (int w = 0; w < LANE_WORDS; ++w) stored.words[w] = lanes->words[w][lane];
  return stored.state;
}

void set_lane(lanes_t *lanes, int lane, state_t state) {
  lane_words_t stored = {{0}};
  stored.state = state;
#pragma unroll
  for (int w = 0; w < LANE_WORDS; ++w) lanes->words[w][lane] = stored.words[w];
}

// `levels` is a cascade, as in work_item.cl. One that takes few `steps` never reaches its upper levels.
void lanes_start(lanes_t levels[], int width, index_t steps) {
#pragma unroll
  for (int level = 0; level < LEVELS; ++level) {
    if ((level > 0) & (steps < 32)) break;
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
    for (int v = 0; v < width; ++v) set_lane(levels + level, v, op_identity());
  }
}

// Moves the lowest `count` levels up, each into the next.
void lanes_move_up(lanes_t levels[], int width, int count, params_t params) {
#pragma unroll 1
  for (lanes_t *from = levels; from < levels + count; ++from) {
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
    for (int v = 0; v < width; ++v) {
      set_lane(from + 1, v, op_combine(lane_state(from + 1, v), lane_state(from, v), params));
      set_lane(from, v, op_identity());
    }
  }
}

// Call after each step, with the number of steps so far.
void lanes_carry(lanes_t levels[], int width, uint steps, params_t params) {
  if (LEVELS == 1 || steps % 32 != 0) return;
  lanes_move_up(levels, width, steps % 1024 == 0 ? 2 : 1, params);
}

// Returns the level that has the totals.
lanes_t *lanes_finish(lanes_t levels[], int width, uint steps, params_t params) {
  if (LEVELS == 1 || steps < 32) return levels;
  lanes_move_up(levels, width, 2, params);
  return levels + 2;
}

// Folds the `width` states after the first `width` into those.
void lanes_halve(lanes_t *lanes, int width, params_t params) {
#pragma clang loop vectorize(enable) interleave_count(1) unroll(disable)
  for (int v = 0; v < width; ++v)
    set_lane(lanes, v, op_combine(lane_state(lanes, v), lane_state(lanes, width + v), params));
}
