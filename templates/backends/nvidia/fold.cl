#define FOLDS_AT_ONCE 1

// From sm_80 on, one instruction folds an integer of up to 32 bits across the sub-group.
state_t fold_lanes(state_t state, uint lanes, local uint *scratch, params_t params) {
  if (lanes < SUBGROUP_SIZE) return fold_butterfly(state, lanes, scratch, params);
  union {
    state_t state;
    field_t field;
  } plain = {state};
  int word = plain.field;
  __asm__ volatile("redux.sync." REDUX " %0, %0, -1;" : "+r"(word));
  plain.field = word;
  return plain.state;
}
