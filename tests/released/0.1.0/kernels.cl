// Uses each kind of function in the header, and the fields of the built-in operators' states.
#include <clfold.h>

// One work-group of SIZE work-items folds x[i] = i.
CLFOLD_KERNEL void standard(const global float *x, global float *out) {
  local uint scratch[CLFOLD_SCRATCH_WORDS(SIZE, float)];
  local uint slots[CLFOLD_SLOT_WORDS(SIZE, float)];
  const uint id = get_local_id(0), width = CLFOLD_SUBGROUP_SIZE;
  const float mine = x[id];
  const float team = clfold_subgroup_reduce_sum_f32(mine, width, scratch);
  if (clfold_lane() == 0) clfold_atomic_sum_f32(&out[0], team);
  float lowest = clfold_subgroup_all_reduce_min_f32(mine, width, scratch);
  lowest += clfold_subgroup_partial_reduce_max_f32(mine, width, 1, scratch);
  lowest += clfold_subgroup_head_reduce_sum_f32(mine, width, true, scratch);
  lowest += clfold_subgroup_tail_reduce_sum_f32(mine, width, true, scratch);
  lowest += clfold_subgroup_strided_reduce_min_f32(mine, width, 1, scratch);
  lowest += clfold_shuffle_f32(mine, width, 0, scratch);
  lowest += clfold_broadcast_f32(mine, width, 0, scratch);
  clfold_subgroup_barrier();
  const float highest = clfold_group_all_reduce_max_f32(mine, true, scratch);
  const uint even = clfold_group_reduce_sum_u32(1, id % 2 == 0, scratch);
  const float fixed = clfold_fixed_group_reduce_sum_f32(mine, true, SIZE, slots, scratch);
  clfold_device_reduce_sum_f32(&out[1], mine, true, scratch);
  if (id != 0) return;
  out[2] = lowest + clfold_subgroup_id() + CLFOLD_INDEPENDENT_SUBGROUPS * 0;
  out[3] = highest;
  out[4] = even;
  out[5] = fixed;
  out[6] = clfold_lane_count() * clfold_subgroup_count();
}

CLFOLD_KERNEL void further(const global float *x, global float *out) {
  local uint scratch[CLFOLD_SCRATCH_WORDS(SIZE, clfold_state_stddev_f32)];
  const uint id = get_local_id(0);
  const clfold_params_stddev_f32 params = {.correction = 0};
  const clfold_state_stddev_f32 spread = clfold_group_reduce_stddev_f32(
      clfold_map_stddev_f32(x[id] < SIZE / 2 ? 1 : 7, id, params), true, scratch, params);
  const clfold_state_argmax_f32 best =
      clfold_group_reduce_argmax_f32(clfold_map_argmax_f32(x[id], id), true, scratch);
  const clfold_state_mul_f32 product =
      clfold_group_reduce_mul_f32(clfold_map_mul_f32(2, id), id < 5, scratch);
  if (id != 0) return;
  out[7] = clfold_finish_stddev_f32(spread, SIZE, params);
  out[8] = spread.squares / spread.count;
  out[9] = spread.pivot + spread.mean;
  out[10] = clfold_finish_argmax_f32(best, SIZE);
  // A product's state is a number, and a logsumexp's stands for peak + log(sum).
  out[11] = product + clfold_combine_mul_f32(3.0f, clfold_identity_mul_f32());
  const clfold_state_logsumexp_f32 one = {5, 1};
  const clfold_state_logsumexp_f32 two = clfold_combine_logsumexp_f32(one, one);
  out[12] = two.peak * two.sum + clfold_finish_logsumexp_f32(one, 1);
  const clfold_total_mul_f32 total = {.state = 4, .lock = 0};
  out[13] = clfold_finish_mul_f32(total.state, 1);
}
