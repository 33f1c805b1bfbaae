// The team's total, in its first lane. The sub-group calls.
TYPE clfold_subgroup_reduce_NAME(TYPE x, uint width, local uint *scratch, params_t params) {
  return fold_teams(x, width, item_count(), scratch, params);
}

// The team's total, with the same bits in all its lanes. The sub-group calls.
TYPE clfold_subgroup_all_reduce_NAME(TYPE x, uint width, local uint *scratch, params_t params) {
  const state_t total = fold_teams(x, width, item_count(), scratch, params);
  return PLAIN_STATE ? total : state_xor(total, lane_id() & (width - 1), scratch);
}

// The total of the team's first `valid` lanes, in its first lane. The sub-group calls.
TYPE clfold_subgroup_partial_reduce_NAME(TYPE x, uint width, uint valid, local uint *scratch, params_t params) {
  const uint end = min((lane_id() & -width) + min(valid, width), lanes_in(item_count()));
  return fold_strided(lane_id() < end ? x : op_identity(), width, 1, end, scratch, params);
}

// Each segment's total, in its first lane. A segment ends with a `tail`, or with the team. The
// sub-group calls.
TYPE clfold_subgroup_tail_reduce_NAME(TYPE x, uint width, bool tail, local uint *scratch, params_t params) {
  return fold_segments(x, width, tail, lanes_in(item_count()), scratch, params);
}

// The same for segments that start with a `head`, or with the team. The sub-group calls.
TYPE clfold_subgroup_head_reduce_NAME(TYPE x, uint width, bool head, local uint *scratch, params_t params) {
  const uint lane = lane_id(), end = lanes_in(item_count());
  const bool tail = lane_xor(head, lane + 1 < end ? lane ^ (lane + 1) : 0, scratch);
  return fold_segments(x, width, tail, end, scratch, params);
}

// The total of the team's lanes that are a multiple of `stride`, a power of two, away from the
// caller. Every lane gets one. The sub-group calls.
TYPE clfold_subgroup_strided_reduce_NAME(TYPE x, uint width, uint stride, local uint *scratch, params_t params) {
  return fold_strided(x, width, stride, lanes_in(item_count()), scratch, params);
}

// The total of the `active` work-items, in the group's first. The whole group calls.
TYPE clfold_group_reduce_NAME(TYPE x, bool active, local uint *scratch, params_t params) {
  const state_t total = fold_group(x, active, scratch, params);
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}

// The same, in every work-item. The whole group calls.
TYPE clfold_group_all_reduce_NAME(TYPE x, bool active, local uint *scratch, params_t params) {
  state_t total = fold_group(x, active, scratch, params);
  if (item_id() == 0) store_slot(scratch, 0, total);
  barrier(CLK_LOCAL_MEM_FENCE);
  total = load_slot(scratch, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}

// As clfold_group_reduce, for a group whose `size` is a constant. One sub-group takes no barrier;
// more take one, and a slot for each but the first. `slots` must be apart from `scratch`, and are
// in use until the group's next barrier. The whole group calls.
TYPE clfold_fixed_group_reduce_NAME(TYPE x, bool active, uint size, local uint *slots, local uint *scratch, params_t params) {
  const state_t total = fold_teams(active ? x : op_identity(), SUBGROUP_SIZE, size, scratch, params);
  if (subgroups_in(size) == 1) return total;
  return fold_subgroups(total, subgroup_id(), subgroups_in(size), size, slots, scratch, params);
}
