// The `x` of that lane of the team, which must exist. Lanes may name different ones. The sub-group
// calls.
TYPE clfold_shuffle_NAME(TYPE x, uint width, uint lane, local uint *scratch) {
  return state_xor(x, (lane_id() ^ lane) & (width - 1), scratch);
}

// The same where all of a team name one lane. The sub-group calls.
TYPE clfold_broadcast_NAME(TYPE x, uint width, uint lane, local uint *scratch) {
  return clfold_shuffle_NAME(x, width, lane, scratch);
}
