// Columns: the fastest axis is kept. Neighbouring work-items take neighbouring vectors of outputs,
// and local_acc such lines of work-items, with those of other groups if need be, share the rows.
//
// Where the width is no whole number of vectors, stacked_rows rows are read as one row that is. A
// work-item still sees the same columns at every step, and the copies of a column meet at the end.

typedef struct {
  state_t matrix[GROUP_SIZE * VECT_SIZE];
} scratch_t;

// Folds every `workers`-th row of one vector of columns into states[0 .. VECT_SIZE).
void fold_share(source_t src, const launch_t *launch, offset_t start, index_t worker,
                index_t workers, const index_t shifts[VECT_SIZE], state_t *states) {
  uint steps = 0;
  cascade_start(states, VECT_SIZE);
  index_t at = worker;
  for (; at + (FULL_UNROLL - 1) * workers < launch->positions; at += FULL_UNROLL * workers) {
    place_t places[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u)
      places[u] = locate_reduced(launch, start, at + u * workers);
    fold_vectors(states, src, places, shifts, launch->params);
    cascade_carry(states, VECT_SIZE, ++steps, launch->params);
  }
  for (; at < launch->positions; at += TAIL_UNROLL * workers) {
    place_t places[TAIL_UNROLL];
    int valid = 0;
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u) {
      valid += at + u * workers < launch->positions;
      places[u] = locate_reduced(launch, start, at + (valid - 1) * workers);
    }
    fold_tail_vectors(states, src, places, valid, shifts, launch->params);
  }
  cascade_finish(states, VECT_SIZE, steps, launch->params);
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t first,
                index_t count, local scratch_t *scratch) {
  const uint id = get_local_id(0), stack = launch->stacked_rows, width = count * stack;
  const uint lanes = launch->block_outputs * stack / VECT_SIZE;
  const uint line = id / lanes, column = id % lanes * VECT_SIZE;
  if (line < launch->local_acc && column < width) {
    const index_t worker = get_group_id(1) * launch->local_acc + line;
    const offset_t step = vector_step(launch->kept[0].src_stride);
    const offset_t start = stack == 1 ? locate_output(launch, first + column).src
                                      : move(locate_output(launch, first).src, column, step);
    index_t shifts[VECT_SIZE];
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v)
      shifts[v] = stack == 1 ? 0 : (index_t)((column + v) / (uint)count) * launch->index_step;
    state_t states[LEVELS * VECT_SIZE];
    fold_share(src, launch, start, worker, get_num_groups(1) * launch->local_acc, shifts, states);
    if (worker == 0 && column < launch->edge) {  // the rows after the last whole stack
      const place_t place = locate_reduced(launch, start, launch->positions);
#pragma unroll VECT_SIZE
      for (int v = 0; v < VECT_SIZE; ++v) {
        if (column + v >= launch->edge) break;
        const item_t x = load_item(seek(src, move(place.src, v, step)));
        states[v] = fold_item(states[v], x, place.out + shifts[v], launch->params);
      }
    }
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) scratch->matrix[line * width + column + v] = states[v];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  fold_matrix(scratch->matrix, launch->local_acc * stack, count, launch->params);
  for (uint i = id; i < count; i += GROUP_SIZE)
    deposit(sink, launch, first + i, scratch->matrix[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
}
