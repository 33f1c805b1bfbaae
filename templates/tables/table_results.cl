// The second launch for tables, which folds the splits' entries. Here every output is a column, and
// each line of work-items takes some of the splits.

typedef struct {
  state_t matrix[MATRIX_CELLS(GROUP_SIZE)];
  long rows[GROUP_SIZE];
} scratch_t;

void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t first,
                index_t count, local scratch_t *scratch) {
  const uint id = get_local_id(0), lines = launch->local_acc, width = GROUP_SIZE / lines;
  // Only a group of one work-item has more columns than work-items.
  for (index_t done = 0; done < count; done += width) {
    const index_t output = first + min(done + (index_t)(id % width), count - 1);
    state_t states[LEVELS];
    uint steps = 0;
    long rows = 0;
    cascade_start(states, 1);
#pragma unroll TAIL_UNROLL
    for (index_t split = id / width; split < launch->tables; split += lines) {
      const global uint *words = entry_words(sink, launch, split, output);
      rows += words[STATE_WORDS];
      states[0] = op_combine(states[0], load_state(words), launch->params);
      cascade_carry(states, 1, ++steps, launch->params);
    }
    cascade_finish(states, 1, steps, launch->params);
    scratch->matrix[matrix_cell(id)] = states[0];
    scratch->rows[id] = rows;
    fold_matrix(scratch->matrix, lines, width, launch->params);
    if ((id < width) & (done + id < count)) {
      for (uint line = 1; USES_COUNT && line < lines; ++line) rows += scratch->rows[line * width + id];
      emit_result(sink, launch, output, scratch->matrix[matrix_cell(id)], rows);
    }
  }
}
