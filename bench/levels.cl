// Each work-item reduces `rounds` values with SUM, so that the time is that of the reductions.
// bench/peers/cub_levels.cu has the same loops.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define FORM(form) JOIN(clfold_##form##_sum_, TYPE_NAME)
#define subgroup(x, turn) FORM(subgroup_reduce)(x, 32, scratch)
#define group(x, turn) FORM(group_reduce)(x, true, scratch)
#define fixed(x, turn) FORM(fixed_group_reduce)(x, true, GROUP_SIZE, slots[turn], scratch)
#define driver(x, turn) work_group_reduce_add(x)

CLFOLD_KERNEL __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sums(global TYPE *out,
                                                                                int rounds) {
  local uint scratch[CLFOLD_SCRATCH_WORDS(GROUP_SIZE, TYPE)];
  local uint slots[2][CLFOLD_SLOT_WORDS(GROUP_SIZE, TYPE)];
  TYPE x = get_local_id(0) % 8, total = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; round += 2) {
    total += SUM(x, 0);
    total += SUM(x + 1, 1);
    x += 2;
  }
  if (get_local_id(0) % WIDTH == 0) out[get_global_id(0) / WIDTH] = total;
}
