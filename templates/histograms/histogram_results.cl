// The second launch for a histogram: it writes the counts, and leaves zeros. Here each bin of each
// output is a column.

typedef char scratch_t;

void fold_blocks(source_t src, sink_t sink, const launch_t *launch, local scratch_t *scratch) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block * launch->block_outputs;
    const index_t end = first + min(launch->block_outputs, launch->columns - first);
    for (index_t column = first + get_local_id(0); column < end; column += GROUP_SIZE) {
      global ulong *cell = (global ulong *)sink.workspace + column;
      state_t state = op_identity();
      state.count = *cell;
      *cell = 0;
      emit_result(sink, launch, column, state, state.count);
    }
  }
}
