// The state of the lane whose number differs by `mask`.
state_t state_xor(state_t state, uint mask, local uint *scratch) {
  state_words_t other = state_words(state);
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) other.words[w] = lane_xor(other.words[w], mask, scratch);
  return other.state;
}

// Steps that are barriers stay in a loop: PoCL is slow to compile many.
#define LANE_STEPS (INDEPENDENT_SUBGROUPS ? 8 : 1)

// Folds each team of `lanes` neighbours, a power of two up to SUBGROUP_SIZE, into all of them.
state_t fold_butterfly(state_t state, uint lanes, local uint *scratch, params_t params) {
#pragma unroll LANE_STEPS
  for (uint mask = 1; mask < SUBGROUP_SIZE; mask *= 2) {
    if (mask >= lanes) break;
    state = op_combine(state, state_xor(state, mask, scratch), params);
  }
  return state;
}
