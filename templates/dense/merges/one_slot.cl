typedef int merge_scratch_t;

// Each output has one slot, which holds its total. Unrolling would take registers from the main loop.
void merge_block(sink_t sink, const launch_t *launch, index_t block, index_t first, index_t count,
                 local merge_scratch_t *scratch) {
  const index_t end = is_last_group(sink, block, scratch) ? first + count : 0;
#pragma unroll 1
  for (index_t output = first + get_local_id(0); output < end; output += GROUP_SIZE)
    emit_result(sink, launch, output, collect(sink, launch, 0, output), launch->count);
}
