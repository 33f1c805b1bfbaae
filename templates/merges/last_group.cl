// The groups that share a block each take a ticket once they have deposited. The last of them folds
// the slots and writes the results, so a call is one launch.

typedef struct {
  state_t matrix[GROUP_SIZE];
  int is_last;
} merge_scratch_t;

void merge_block(sink_t sink, const launch_t *launch, index_t block, index_t first, index_t count,
                 local merge_scratch_t *scratch) {
  const uint id = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (id == 0) scratch->is_last = take_ticket(sink.workspace + block, get_num_groups(1));
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (const index_t end = scratch->is_last ? first + count : 0; first < end; first += GROUP_SIZE) {
    const uint width = min(end - first, (index_t)GROUP_SIZE);
    const uint rows = min(GROUP_SIZE / width, (uint)launch->slots);
    if (id < rows * width) {
      state_t states[LEVELS];
      uint steps = 0;
      cascade_start(states, 1);
      for (index_t slot = id / width; slot < launch->slots; slot += rows) {
        const state_t partial = collect(sink, launch, slot, first + id % width);
        states[0] = op_combine(states[0], partial, launch->params);
        cascade_carry(states, 1, ++steps, launch->params);
      }
      cascade_finish(states, 1, steps, launch->params);
      scratch->matrix[id] = states[0];
    }
    fold_matrix(scratch->matrix, rows, width, launch->params);
    if (id < width) emit_result(sink, launch, first + id, scratch->matrix[id]);
  }
}
