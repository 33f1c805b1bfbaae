// What the CPU forms share. A group is one work-item, which streams through contiguous memory.

typedef char scratch_t;

// The first position of a split of the reduced nest. The next split's is where it ends.
index_t split_start(const launch_t *launch, index_t split) {
  const index_t splits = get_num_groups(1);
  return launch->positions / splits * split + min(split, launch->positions % splits);
}
