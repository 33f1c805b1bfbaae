index_t block_start(const launch_t *launch, index_t block) { return block * launch->block_outputs; }

// The groups take the blocks of outputs in turn.
void fold_blocks(source_t src, sink_t sink, const launch_t *launch, local scratch_t *scratch,
                 local merge_scratch_t *merge_scratch) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block_start(launch, block);
    const bool is_last = block + 1 == launch->blocks;
    const index_t count = (is_last ? launch->outputs : block_start(launch, block + 1)) - first;
    fold_block(src, sink, launch, block, first, count, scratch);
    merge_block(sink, launch, block, first, count, merge_scratch);
  }
}
