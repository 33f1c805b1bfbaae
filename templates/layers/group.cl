// The group layer. A slot is the STATE_WORDS of one state, in local memory.

void store_slot(local uint *slots, uint slot, state_t state) {
  const state_words_t stored = state_words(state);
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) slots[slot * STATE_WORDS + w] = stored.words[w];
}

state_t load_slot(const local uint *slots, uint slot) {
  state_words_t stored;
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) stored.words[w] = slots[slot * STATE_WORDS + w];
  return stored.state;
}

// Folds the first lanes of `count` sub-groups into that of `rank` 0, with one barrier and one slot
// for each of the others. The whole group of `items` calls.
state_t fold_subgroups(state_t state, uint rank, uint count, uint items, local uint *slots,
                       local uint *scratch, params_t params) {
  const uint lane = lane_id();
  if (lane == 0 && rank > 0) store_slot(slots, rank - 1, state);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (INDEPENDENT_SUBGROUPS && rank > 0) return state;
  const uint lanes = FOLDS_AT_ONCE ? SUBGROUP_SIZE : min(1 << (32 - clz(count - 1)), SUBGROUP_SIZE);
  if (lane > 0 && lane < lanes) state = lane < count ? load_slot(slots, lane - 1) : op_identity();
  if (LANE_FOR_EACH_SUBGROUP) return fold_lanes(state, lanes, scratch, params);
#pragma unroll 1
  for (uint next = lane + lanes_in(items); next < count; next += lanes_in(items))
    state = op_combine(state, load_slot(slots, next - 1), params);
  return fold_teams(state, lanes, items, scratch, params);
}

// Folds the `active` work-items of a group of any shape into its first. `scratch` is in use until
// the next barrier.
state_t fold_group(state_t state, bool active, local uint *scratch, params_t params) {
  const uint items = item_count();
  local uint *slots = scratch + LANES_IN_MEMORY * MOST_SUBGROUPS(items) * SUBGROUP_SIZE;
  state = fold_teams(active ? state : op_identity(), SUBGROUP_SIZE, items, scratch, params);
  return fold_subgroups(state, subgroup_id(), subgroups_in(items), items, slots, scratch, params);
}
