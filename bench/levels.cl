// Each work-item reduces `rounds` values with SUM, so that the time is that of the reductions.
// bench/peers/cub.cu has the same loops.

#define WORDS CLFOLD_SCRATCH_WORDS(GROUP_SIZE, TYPE)
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define CALL(form, ...) JOIN(clfold_##form##_sum_, TYPE_NAME)(__VA_ARGS__, scratch)
#define subgroup(x, turn) CALL(subgroup_reduce, x, 32)
#define group(x, turn) CALL(group_reduce, x, true)
#define fixed(x, turn) CALL(fixed_group_reduce, x, true, GROUP_SIZE, slots[turn])
#define driver(x, turn) work_group_reduce_add(x)

CLFOLD_KERNEL __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sums(global TYPE *out,
                                                                                int rounds) {
  local uint scratch[WORDS];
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
