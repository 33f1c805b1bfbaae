// Short rows that lie end to end, as their results do. The group stages a block of them in local memory,
// each work-item turns whole rows into results there, and the group then stores those by aligned words.

#define WORD_RESULTS ((int)(sizeof(dst_word_t) / sizeof(dst_t)))

typedef struct {
  staging_t rows;
  union {
    dst_word_t words[FULL_UNROLL * GROUP_SIZE * VECT_SIZE / WORD_RESULTS + 1];
    dst_t elements[FULL_UNROLL * GROUP_SIZE * VECT_SIZE + WORD_RESULTS];
  } results;
} scratch_t;

// In the order in which one lane of apply_rows folds single elements.
state_t fold_row(rows_t rows, const launch_t *launch, int row, int length) {
  state_t state = op_identity();
  int i = 0;
#pragma unroll 1
  for (; i + TILE <= length; i += TILE) {
    item_t x[TILE];
    long index[TILE];
#pragma unroll
    for (int t = 0; t < TILE; ++t) {
      x[t] = row_item(rows, launch, row, i + t);
      index[t] = launch->index_origin + i + t;
    }
    state = op_absorb(state, x, index, launch->params);
  }
#pragma unroll
  for (int t = 0; t < TILE - 1; ++t) {
    if (i + t >= length) break;
    state = fold_item(state, row_item(rows, launch, row, i + t), launch->index_origin + i + t, launch->params);
  }
  return state;
}

void apply_rows(rows_t rows, local dst_t *results, sink_t sink, const launch_t *launch, index_t first, int count,
                int length) {
#pragma unroll 1
  for (int row = get_local_id(0); row < count; row += GROUP_SIZE) {
    const summary_t summary = finish_output(sink, launch, first + row, fold_row(rows, launch, row, length), true);
#pragma unroll 4
    for (int i = 0; i < length; ++i) {
      const long index = launch->index_origin + i;
      results[row * length + i] = encode(op_apply(row_item(rows, launch, row, i), index, summary, launch->params));
    }
  }
}

void apply_block(source_t src, sink_t sink, const launch_t *launch, index_t block, local scratch_t *scratch) {
  const index_t first = block * launch->block_outputs;
  const int count = min(launch->block_outputs, launch->outputs - first), length = launch->positions;
  global dst_t *dst = sink.dst0 + first * length;
  // Each result takes the place within a local word that it will have within a global one.
  const int skew = (size_t)dst / sizeof(dst_t) % WORD_RESULTS, total = count * length;
  local dst_t *results = scratch->results.elements + skew;
  const rows_t rows = fetch_rows(src, launch, first, count, &scratch->rows);
  group_meets();
  // The shortest rows have loops of their own, with no branch within a row.
  apply_rows(rows, results, sink, launch, first, length == 2 ? count : 0, 2);
  apply_rows(rows, results, sink, launch, first, length == 3 ? count : 0, 3);
  apply_rows(rows, results, sink, launch, first, length != 2 && length != 3 ? count : 0, length);
  group_meets();
  const int head = min(-skew & (WORD_RESULTS - 1), total), words = (total - head) / WORD_RESULTS;
  for (int w = get_local_id(0); w < words; w += GROUP_SIZE)
    store_word((global dst_word_t *)(dst + head) + w, scratch->results.words[(skew > 0) + w]);
  for (int i = get_local_id(0); i < total - words * WORD_RESULTS; i += GROUP_SIZE) {
    const int at = i < head ? i : i + words * WORD_RESULTS;
    dst[at] = results[at];
  }
}
