// The sub-group and group layers. Every work-item of the group calls each of these.

// Folds a matrix of states pairwise into its first row. It has no barrier if there is one row.
void fold_matrix(local state_t *matrix, uint rows, uint width, params_t params) {
  while (rows > 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint upper = (rows + 1) / 2;
    for (uint i = get_local_id(0); i < (rows - upper) * width; i += GROUP_SIZE)
      matrix[i] = op_combine(matrix[i], matrix[upper * width + i], params);
    rows = upper;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Folds the states of each `lanes` neighbours, a power of two up to SUBGROUP_SIZE.
state_t fold_lanes(state_t state, uint lanes, local uint *scratch, params_t params) {
  for (uint mask = 1; mask < lanes; mask *= 2) {
    state_words_t other = state_words(state);
#pragma unroll
    for (int w = 0; w < STATE_WORDS; ++w) other.words[w] = lane_xor(other.words[w], mask, scratch);
    state = op_combine(state, other.state, params);
  }
  return state;
}
