kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void clfold_reduce(source_t restrict src, long src_offset, global dst_t *restrict dst,
                   long dst_offset, global uint *workspace, const launch_t launch) {
  local scratch_t scratch;
  local merge_scratch_t merge_scratch;
  const sink_t sink = {dst + dst_offset, workspace};
  for (index_t block = get_group_id(0); block < launch.blocks; block += get_num_groups(0)) {
    const index_t first = block * launch.block_outputs;
    const index_t count = min(launch.block_outputs, launch.outputs - first);
    fold_block(src + src_offset, sink, &launch, first, count, &scratch);
    merge_block(sink, &launch, block, first, count, &merge_scratch);
  }
}
