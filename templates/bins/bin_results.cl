// The second launch for bins: it writes their results, and leaves zeros. Here every output is a
// column.

typedef char scratch_t;

void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t first,
                index_t count, local scratch_t *scratch) {
  for (index_t output = first + get_local_id(0); output < first + count; output += GROUP_SIZE) {
    global ulong *cells = (global ulong *)sink.workspace + (long)output * BIN_CELLS;
    ulong bits[BIN_CELLS];
#pragma unroll
    for (int c = 0; c < BIN_CELLS; ++c) {
      bits[c] = cells[c];
      cells[c] = 0;
    }
    const bin_t bin = bin_of(bits);
    emit_result(sink, launch, output, bin.state, bin.rows);
  }
}
