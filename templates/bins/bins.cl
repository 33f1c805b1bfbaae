// Rows with unsorted keys, by atomics. A line of neighbouring work-items takes a row, one column
// each. A work-item keeps the bin of one key to itself for as long as that key keeps coming, so a
// key that most rows have costs almost no atomics.

typedef struct {
  state_t matrix[MATRIX_CELLS(GROUP_SIZE)];
  uint common_rows;
  index_t common_key;
  bins_t bins;
} scratch_t;

typedef struct {
  index_t key;  // -1 for none
  uint rows, steps;
  state_t states[LEVELS];
} held_t;

void hold(held_t *held, index_t key) {
  held->key = key;
  held->rows = held->steps = 0;
  cascade_start(held->states, 1);
}

bin_t held_bin(held_t *held, params_t params) {
  cascade_finish(held->states, 1, held->steps, params);
  return (bin_t){held->states[0], held->rows};
}

// Folds the rows at `row`, `row + lines` and so on that are before `end`. The whole group calls.
void fold_round(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t column,
                index_t row, index_t end, held_t *held, local bins_t *bins) {
  const index_t lines = launch->local_acc, last = column < launch->columns ? end - 1 : -1;
  item_t x[FULL_UNROLL];
  index_t keys[FULL_UNROLL];
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u)
    x[u] = load_item(seek(src, move((offset_t){0}, min(row + u * lines, end - 1), launch->step)));
  load_entries(launch, lists, row, lines, end - 1, launch->bins, keys);
  if (has_own_bins(launch)) {
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      if (row + u * lines > last) break;
      if (MISSING_KEYS && keys[u] < 0) continue;
      const bin_t one = {item_state(x[u], row + u * lines, launch->params), 1};
      fill_bin(sink, launch, bins, keys[u], column, one, true);
    }
    return;
  }
  bool comes_again = false;
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) comes_again |= keys[u] == held->key;
  if (!comes_again & (row <= last)) {
    if (held->rows > 0)
      fill_bin(sink, launch, bins, held->key, column, held_bin(held, launch->params), false);
    hold(held, keys[0]);
  }
  state_t kept = op_identity();
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    const index_t its_row = min(row + u * lines, end - 1);
    const state_t one = item_state(x[u], its_row, launch->params);
    const bool counts = (row + u * lines <= last) & (!MISSING_KEYS || keys[u] >= 0);
    const bool is_held = keys[u] == held->key;
    if (counts & is_held) {
      kept = op_combine(kept, one, launch->params);
      ++held->rows;
    }
    rejoin_lanes();
    if (counts & !is_held) fill_bin(sink, launch, bins, keys[u], column, (bin_t){one, 1}, false);
  }
  rejoin_lanes();
  held->states[0] = op_combine(held->states[0], kept, launch->params);
  cascade_carry(held->states, 1, ++held->steps, launch->params);
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t first,
                index_t count, local scratch_t *scratch) {
  const uint id = get_local_id(0), lines = launch->local_acc, lanes = GROUP_SIZE / lines;
  const index_t column = first + id % lanes, round = FULL_UNROLL * lines;
  const index_t share = ((launch->rows - 1) / (index_t)get_num_groups(1) / round + 1) * round;
  const index_t begin = min((long)get_group_id(1) * share, (long)launch->rows);
  const index_t end = min((long)begin + share, (long)launch->rows);
  held_t held;
  hold(&held, -1);
  open_bins(launch, &scratch->bins);
  src = seek(src, locate_output(launch, min(column, launch->columns - 1)).src);
  for (index_t row = begin; row < end; row += round)
    fold_round(src, sink, launch, lists, column, row + id / lanes, end, &held, &scratch->bins);

  // Lines that hold the same key as the first one fold their bins into its own.
  if (id == 0) {
    scratch->common_key = held.key;
    scratch->common_rows = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool common = held.key == scratch->common_key;
  bin_t bin = held_bin(&held, launch->params);
  scratch->matrix[matrix_cell(id)] = common ? bin.state : op_identity();
  if (USES_COUNT && common & (id % lanes == 0)) atomic_add(&scratch->common_rows, held.rows);
  fold_matrix(scratch->matrix, lines, lanes, launch->params);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < lanes) bin = (bin_t){scratch->matrix[matrix_cell(id)], scratch->common_rows};
  if ((held.rows > 0) & (!common | (id < lanes)))
    fill_bin(sink, launch, &scratch->bins, held.key, column, bin, false);
  close_bins(sink, launch, first, count, &scratch->bins);
}
