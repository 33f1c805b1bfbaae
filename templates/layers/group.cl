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
// for each of the others. Runs of 32 slots keep chains of roundings short. The whole group calls.
state_t fold_subgroups(state_t state, uint rank, uint count, local uint *slots, params_t params) {
  if (lane_id() == 0 && rank > 0) store_slot(slots, rank - 1, state);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane_id() == 0 && rank == 0) {
    for (uint first = 0; first < count - 1; first += 32) {
      state_t run = load_slot(slots, first);
      for (uint slot = first + 1; slot < min(first + 32, count - 1); ++slot)
        run = op_combine(run, load_slot(slots, slot), params);
      state = op_combine(state, run, params);
    }
  }
  return state;
}

// Folds the `active` work-items of a group of any shape into its first. `scratch` is in use until
// the next barrier.
state_t fold_group(state_t state, bool active, local uint *scratch, params_t params) {
  state = fold_teams(active ? state : op_identity(), SUBGROUP_SIZE, item_count(), scratch, params);
  return fold_subgroups(state, subgroup_id(), subgroups_in(item_count()), scratch, params);
}
