// The groups take the blocks in turn.
void apply_blocks(source_t src, sink_t sink, const launch_t *launch, local scratch_t *scratch) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0))
    apply_block(src, sink, launch, block, scratch);
}
