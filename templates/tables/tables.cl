// Rows with unsorted keys, in a fixed order. A small group folds one column of its rows into a table
// in local memory. The work-items that have the same key find each other, and the first of them
// folds all their rows.

typedef struct {
  state_t states[TABLE_ENTRIES];
  state_t offered[GROUP_SIZE];  // by each work-item
  uint peers[TABLE_ENTRIES];    // a bit for each work-item that has this key now
  ushort rows[TABLE_ENTRIES];
} scratch_t;

uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

// The whole group calls.
void fold_row(sink_t sink, const launch_t *launch, index_t column, index_t key, state_t state,
              bool counts, local scratch_t *scratch) {
  const uint id = get_local_id(0);
  scratch->offered[id] = state;
  if (counts) atomic_or(scratch->peers + key, 1U << id);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint peers = scratch->peers[key], before = scratch->rows[key];
  const state_t held = scratch->states[key];
  barrier(CLK_LOCAL_MEM_FENCE);
  if ((peers & -peers) == 1U << id) {
    for (uint others = peers & (peers - 1); others != 0; others &= others - 1)
      state = op_combine(state, scratch->offered[lowest_bit(others)], launch->params);
    const uint after = before + popcount(peers);
    scratch->states[key] = table_carry(sink, launch, key * launch->columns + column,
                                       op_combine(held, state, launch->params), before, after);
    scratch->rows[key] = after;
    scratch->peers[key] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t column,
                index_t count, local scratch_t *scratch) {
  const uint id = get_local_id(0);
  const index_t last = first_row(launch, get_group_id(1) + 1) - 1;
  for (uint key = id; key < launch->bins; key += GROUP_SIZE) {
    scratch->states[key] = op_identity();
    scratch->peers[key] = scratch->rows[key] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  src = seek(src, locate_output(launch, column).src);
  for (index_t first = first_row(launch, get_group_id(1)); first <= last;
       first += FULL_UNROLL * GROUP_SIZE) {
    item_t x[FULL_UNROLL];
    index_t rows[FULL_UNROLL], keys[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      rows[u] = first + id + u * GROUP_SIZE;
      x[u] = load_item(seek(src, move((offset_t){0}, min(rows[u], last), launch->step)));
    }
    load_entries(launch, lists, first + id, GROUP_SIZE, last, launch->bins, keys);
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      const state_t one = item_state(x[u], min(rows[u], last), launch->params);
      const bool missing = MISSING_KEYS && keys[u] < 0;
      fold_row(sink, launch, column, missing ? 0 : keys[u], one, (rows[u] <= last) & !missing, scratch);
    }
  }
  for (uint key = id; key < launch->bins; key += GROUP_SIZE)
    finish_entry(sink, launch, key * launch->columns + column, scratch->states[key], scratch->rows[key]);
}
