// Each output has several slots, which the last group folds.

#define SLOTS_AT_ONCE 1

typedef struct {
  state_t matrix[MATRIX_CELLS(GROUP_SIZE)];
  int is_last;
} merge_scratch_t;

void merge_block(sink_t sink, const launch_t *launch, index_t block, index_t first, index_t count,
                 local merge_scratch_t *scratch) {
  const uint id = get_local_id(0);
  const index_t end = is_last_group(sink, block, &scratch->is_last) ? first + count : 0;
  for (; first < end; first += GROUP_SIZE) {
    const uint width = min(end - first, (index_t)GROUP_SIZE);
    const uint rows = min(GROUP_SIZE / width, (uint)launch->slots);
    if (id < rows * width) {
      state_t states[LEVELS];
      uint steps = 0;
      cascade_start(states, 1);
      for (index_t slot = id / width; slot < launch->slots; slot += SLOTS_AT_ONCE * rows) {
        state_t partials[SLOTS_AT_ONCE];
#pragma unroll
        for (int u = 0; u < SLOTS_AT_ONCE; ++u) {
          partials[u] = op_identity();
          if (slot + u * rows < launch->slots)
            partials[u] = collect(sink, launch, slot + u * rows, first + id % width);
        }
#pragma unroll
        for (int u = 1; u < SLOTS_AT_ONCE; ++u)
          partials[0] = op_combine(partials[0], partials[u], launch->params);
        states[0] = op_combine(states[0], partials[0], launch->params);
        cascade_carry(states, 1, ++steps, launch->params);
      }
      cascade_finish(states, 1, steps, launch->params);
      scratch->matrix[matrix_cell(id)] = states[0];
    }
    fold_matrix(scratch->matrix, rows, width, launch->params);
    if (id < width)
      emit_result(sink, launch, first + id, scratch->matrix[matrix_cell(id)], launch->count);
  }
}
