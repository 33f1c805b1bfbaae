// The driver folds a plain number across the sub-group.
state_t fold_lanes(state_t state, uint lanes, local uint *scratch, params_t params) {
  if (lanes < SUBGROUP_SIZE) return fold_butterfly(state, lanes, scratch, params);
  union {
    state_t state;
    field_t field;
  } plain = {state};
  plain.field = sub_group_fold(plain.field);
  return plain.state;
}
