// The groups take the blocks of columns in turn.
void fold_blocks(source_t src, sink_t sink, const launch_t *launch, lists_t lists,
                 local scratch_t *scratch) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block * launch->block_outputs;
    const index_t count = min(launch->block_outputs, launch->columns - first);
    fold_block(src, sink, launch, lists, first, count, scratch);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
