// Short columns, in rows that do not suit vector loads. Each work-item folds VECT_SIZE whole
// columns that lie a group apart, so neighbours still read neighbouring elements, and the cost of
// finding a row is shared. Columns are too short to need a cascade.

typedef char scratch_t;

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t id = get_local_id(0);
  source_t columns[VECT_SIZE];
  state_t states[VECT_SIZE];
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {  // past the block's end, it reads the last column again
    columns[v] = seek(src, locate_output(launch, first + min(id + v * GROUP_SIZE, count - 1)).src);
    states[v] = op_identity();
  }
  index_t at = 0;
  for (; at + FULL_UNROLL <= launch->positions; at += FULL_UNROLL) {
    item_t x[VECT_SIZE][TILE];
    long index[TILE];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      const place_t row = locate_reduced(launch, (offset_t){0}, at + u);
      index[u] = row.out;
#pragma unroll
      for (int v = 0; v < VECT_SIZE; ++v) x[v][u] = load_item(seek(columns[v], row.src));
    }
    issue_loads();
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v)
      states[v] = op_absorb(states[v], x[v], index, launch->params);
  }
#pragma unroll TAIL_UNROLL
  for (; at < launch->positions; ++at) {
    const place_t row = locate_reduced(launch, (offset_t){0}, at);
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) {
      const item_t x = load_item(seek(columns[v], row.src));
      states[v] = fold_item(states[v], x, row.out, launch->params);
    }
  }
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {
    if (id + v * GROUP_SIZE < count) deposit(sink, launch, first + id + v * GROUP_SIZE, states[v]);
  }
}
