// Short rows that lie close together. The group stages a block of them, and then each work-item
// folds whole rows.

void row_tile(rows_t rows, const launch_t *launch, int row, int i, item_t x[TILE]) {
#pragma unroll
  for (int t = 0; t < TILE; ++t) x[t] = row_item(rows, launch, row, i + t);
}

// Rows are too short to need a cascade. The odd elements come first, so that the compiler knows how
// many a state holds when it takes each.
state_t fold_row(rows_t rows, const launch_t *launch, int row, int length) {
  const int odd = (uint)length % TILE;
  state_t state = op_identity();
#pragma unroll
  for (int i = 0; i < TILE - 1; ++i) {
    if (i >= odd) break;
    const long index = launch->index_origin + i * index_step(launch);
    const state_t one = item_state(row_item(rows, launch, row, i), index, launch->params);
    state = i > 0 ? op_combine(state, one, launch->params) : one;
  }
#pragma unroll 1
  for (int i = odd; i < length; i += TILE) {
    item_t x[TILE];
    long index[TILE];
    row_tile(rows, launch, row, i, x);
#pragma unroll
    for (int t = 0; t < TILE; ++t) index[t] = launch->index_origin + (i + t) * index_step(launch);
    state = op_absorb(state, x, index, launch->params);
  }
  return state;
}

void fold_rows(rows_t rows, sink_t sink, const launch_t *launch, index_t first, int count,
               int length) {
#pragma unroll 1
  for (int row = get_local_id(0); row < count; row += GROUP_SIZE)
    deposit(sink, launch, first + row, fold_row(rows, launch, row, length));
}

// No block crosses from one run of kept[0] into the next.
index_t block_start(const launch_t *launch, index_t block) {
  const index_t extent = launch->kept[0].extent, rows = launch->block_outputs;
  if (KEPT_RANK == 1) return block * rows;
  const index_t blocks_a_run = (extent - 1) / rows + 1;
  return block / blocks_a_run * extent + block % blocks_a_run * rows;
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const rows_t rows = fetch_rows(src, launch, first, count, scratch);
  barrier(CLK_LOCAL_MEM_FENCE);
  // The shortest rows have loops of their own, with no branch within a row.
  const int length = launch->positions;
  fold_rows(rows, sink, launch, first, length == 1 ? count : 0, 1);
  fold_rows(rows, sink, launch, first, length == 2 ? count : 0, 2);
  fold_rows(rows, sink, launch, first, length > 2 ? count : 0, length);
  barrier(CLK_LOCAL_MEM_FENCE);
}
