// The last of each 2 * distance lanes gets the word of the lane `distance` below it.
uint lane_below(uint word, uint distance, local uint *scratch) {
  if (distance == 1) return DPP(word, QUAD_PERM_1032);
  if (distance == 2) return DPP(word, QUAD_PERM_2301);
  if (distance == 4) return DPP(word, ROW_SHR_4);
  if (distance == 8) return DPP(word, ROW_SHR_8);
  return row_below(word, distance, scratch);
}

// Every lane of a quad has the quad's total. A wider team's gathers in its last lane.
state_t fold_lanes(state_t state, uint lanes, local uint *scratch, params_t params) {
#pragma unroll
  for (uint distance = 1; distance < SUBGROUP_SIZE; distance *= 2) {
    if (distance >= lanes) continue;
    state_words_t below = state_words(state);
#pragma unroll
    for (int w = 0; w < STATE_WORDS; ++w)
      below.words[w] = lane_below(below.words[w], distance, scratch);
    state = op_combine(below.state, state, params);
  }
  if (lanes <= 4) return state;
  state_words_t total = state_words(state);
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) total.words[w] = last_lane(total.words[w], lanes, scratch);
  return total.state;
}
