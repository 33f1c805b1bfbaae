// Short columns. Each work-item folds VECT_SIZE whole columns, and exchanges nothing. Columns are
// too short to need a cascade.

typedef char scratch_t;

// Loads `count` rows, from the row `at` on. What the other rows get is never used.
void load_tile(const columns_t *columns, const launch_t *launch, index_t at, int count,
               item_t x[TILE][VECT_SIZE], long index[TILE]) {
  offset_t rows[TILE];
#pragma unroll
  for (int u = 0; u < TILE; ++u) {
    const place_t row = locate_reduced(launch, (offset_t){0}, at + min(u, count - 1));
    rows[u] = row.src;
    index[u] = row.out;
  }
  load_rows(columns, rows, count, x);
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const columns_t columns = find_columns(src, launch, block, first, count);
  item_t x[TILE][VECT_SIZE];
  long index[TILE];
  state_t states[VECT_SIZE];
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) states[v] = op_identity();
  // The odd rows come first, so that the compiler knows how many a state holds when it takes each.
  const int odd = (uint)launch->positions % TILE;
  if (odd > 0) load_tile(&columns, launch, 0, odd, x, index);
#pragma unroll
  for (int u = 0; u < TILE - 1; ++u) {
    if (u >= odd) break;
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) {
      const state_t one = item_state(x[u][v], index[u], launch->params);
      states[v] = u > 0 ? op_combine(states[v], one, launch->params) : one;
    }
  }
#pragma unroll 1
  for (index_t at = odd; at < launch->positions; at += TILE) {
    load_tile(&columns, launch, at, TILE, x, index);
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) {
      item_t column[TILE];
#pragma unroll
      for (int u = 0; u < TILE; ++u) column[u] = x[u][v];
      states[v] = op_absorb(states[v], column, index, launch->params);
    }
  }
  deposit_columns(sink, launch, &columns, states);
}
