// The sub-group layer. A team is `lanes` neighbours, a power of two up to SUBGROUP_SIZE.

#define fold_lanes fold_butterfly

// Folds the lanes of a team that are a multiple of `stride` apart, into all of them. Lanes from
// `end` on are not read. Each step reads the lowest lane of the other half that has its total.
state_t fold_strided(state_t state, uint lanes, uint stride, uint end, local uint *scratch,
                     params_t params) {
  const uint lane = lane_id();
  for (uint half_lanes = stride; half_lanes < lanes; half_lanes *= 2) {
    const uint from = ((lane ^ half_lanes) & -half_lanes) | (lane & (stride - 1));
    const state_t other = state_xor(state, from < end ? lane ^ from : 0, scratch);
    if (from < end) state = op_combine(state, other, params);
  }
  return state;
}

// As fold_lanes, in a group of `items` whose sub-groups may be short. The branch is the same for
// the whole group.
state_t fold_teams(state_t state, uint lanes, uint items, local uint *scratch, params_t params) {
  if (!LANES_IN_MEMORY && subgroups_in(items) * SUBGROUP_SIZE == items)
    return fold_lanes(state, lanes, scratch, params);
  return fold_strided(state, lanes, 1, lanes_in(items), scratch, params);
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
