// The sub-group layer. A team is `lanes` neighbours, a power of two up to SUBGROUP_SIZE.

#define fold_lanes fold_butterfly

// Whether fold_lanes takes a whole sub-group, even a short one, in one instruction.
#define FOLDS_AT_ONCE 0

// Joins the two halves of each 2 * `half_lanes`, of which lanes from `end` on are not read. A lane
// reads the lowest one of the other half that is a multiple of `stride` away.
state_t fold_halves(state_t state, uint half_lanes, uint stride, uint end, local uint *scratch,
                    params_t params) {
  const uint lane = lane_id(), from = ((lane ^ half_lanes) & -half_lanes) | (lane & (stride - 1));
  const state_t other = state_xor(state, from < end ? lane ^ from : 0, scratch);
  return from < end ? op_combine(state, other, params) : state;
}

// Folds the lanes of a team that are a multiple of `stride` apart, into all of them.
state_t fold_strided(state_t state, uint lanes, uint stride, uint end, local uint *scratch,
                     params_t params) {
  for (uint half_lanes = stride; half_lanes < lanes; half_lanes *= 2)
    state = fold_halves(state, half_lanes, stride, end, scratch, params);
  return state;
}

// As fold_lanes, in a group of `items` whose sub-groups may be short. The branch is the same for
// the whole group. Unrolling the rare side would slow the other by 3% on an H200.
state_t fold_teams(state_t state, uint lanes, uint items, local uint *scratch, params_t params) {
  if (!LANES_IN_MEMORY) {
    const bool none_is_short = subgroups_in(items) * SUBGROUP_SIZE == items;
    if ((FOLDS_AT_ONCE && lanes == SUBGROUP_SIZE) | none_is_short)
      return fold_lanes(state, lanes, scratch, params);
  }
#pragma unroll 1
  for (uint half_lanes = 1; half_lanes < lanes; half_lanes *= 2)
    state = fold_halves(state, half_lanes, 1, lanes_in(items), scratch, params);
  return state;
}

// Gives each lane the fold of itself and those after it, up to a tail, its team's end or `end`.
// While a lane is open, the lane `distance` above it is in its segment.
state_t fold_segments(state_t state, uint lanes, bool tail, uint end, local uint *scratch,
                      params_t params) {
  const uint lane = lane_id();
  uint open = !tail & ((lane & (lanes - 1)) != lanes - 1) & (lane + 1 < end);
  for (uint distance = 1; distance < lanes; distance *= 2) {
    const uint mask = open ? lane ^ (lane + distance) : 0;
    const state_t above = state_xor(state, mask, scratch);
    if (open) state = op_combine(state, above, params);
    open = lane_xor(open, mask, scratch);
  }
  return state;
}
