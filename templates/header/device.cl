// Folds the `active` work-items into `total`, by one atomic update. The whole group calls.
void clfold_device_reduce_NAME(global TOTAL *total, TYPE x, bool active, local uint *scratch, params_t params) {
  const state_t group = fold_group(x, active, scratch, params);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item_id() == 0) update_total(total, group, params);
}
