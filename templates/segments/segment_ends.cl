// The second launch for segments. Each group finishes the first segment that its split closed.

typedef struct {
  state_t matrix[MATRIX_CELLS(GROUP_SIZE)];
} scratch_t;

void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t split = get_group_id(1);
  const head_t head = split > 0 ? *head_of(sink, split) : (head_t){-1, 0, 0};
  const index_t ends = head.segment < 0 ? 0 : split - head.first_split + 1;
  const uint id = get_local_id(0), width = min(count, (index_t)GROUP_SIZE);
  const uint lines = min((index_t)(GROUP_SIZE / width), ends);
  // Only a group of one work-item has more columns than work-items.
  for (index_t done = 0; done < count; done += width) {
    const index_t column = first + done + id % width;
    if (id < lines * width) {
      state_t states[LEVELS];
      uint steps = 0;
      cascade_start(states, 1);
#pragma unroll TAIL_UNROLL
      for (index_t back = id / width; back < ends; back += lines) {
        const state_t share = load_state(end_words(sink, launch, split - back, back > 0, column));
        states[0] = op_combine(states[0], share, launch->params);
        cascade_carry(states, 1, ++steps, launch->params);
      }
      cascade_finish(states, 1, steps, launch->params);
      scratch->matrix[matrix_cell(id)] = states[0];
    }
    fold_matrix(scratch->matrix, lines, width, launch->params);
    if ((id < width) & (ends > 0)) {
      emit_result(sink, launch, head.segment * launch->columns + column,
                  scratch->matrix[matrix_cell(id)], head.rows);
    }
  }
}
