// Columns: the fastest axis is kept. Neighbouring work-items take neighbouring vectors of outputs,
// and local_acc such lines of work-items, with those of other groups if need be, share the rows.
//
// There are three ways to read columns whose rows are no whole number of aligned vectors:
// - Stacked rows. stacked_rows narrow rows are read as one row that is whole vectors. A work-item
//   still sees the same columns at every step, and the copies of a column meet at the end.
// - Unaligned vectors, for rows too wide to stack. A row's last vector overlaps the one before.
// - Planes. Each output's elements lie in planes of stacked_rows, and the next output's plane starts
//   a `pitch` later. The planes of a block's outputs are read as one row.

typedef struct {
  state_t matrix[MATRIX_CELLS(GROUP_SIZE * VECT_SIZE)];
} scratch_t;

// Blocks count columns as if each row were padded to whole vectors.
index_t padded_row(const launch_t *launch) {
  return (launch->row_columns + VECT_SIZE - 1) & -VECT_SIZE;
}

index_t unpadded(const launch_t *launch, index_t column) {
  if (!UNALIGNED_VECTORS || KEPT_RANK == 1) return column;
  return column - column / padded_row(launch) * (padded_row(launch) - launch->row_columns);
}

// With a stack, a block stays within one run of kept[0].
index_t block_start(const launch_t *launch, index_t block) {
  const index_t size = launch->block_outputs, run = launch->kept[0].extent;
  if (VECT_SIZE == 1 || launch->stacked_rows == 1) return unpadded(launch, block * size);
  const index_t per_run = (run + size - 1) / size;
  return KEPT_RANK == 1 ? block * size : block / per_run * run + block % per_run * size;
}

// Folds one line's share of a vector of columns into states[0 .. VECT_SIZE). The groups take rounds
// of FULL_UNROLL rows a line in turn, and one of them takes what is left.
void fold_share(source_t src, const launch_t *launch, offset_t start, index_t line,
                const index_t shifts[VECT_SIZE], state_t *states) {
  const index_t lines = launch->local_acc, round = FULL_UNROLL * lines;
  uint steps = 0;
  cascade_start(states, VECT_SIZE);
  index_t at = get_group_id(1) * round;
  for (; at <= launch->positions - round; at += get_num_groups(1) * round) {
    place_t places[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u)
      places[u] = locate_reduced(launch, start, at + line + u * lines);
    fold_vectors(states, src, places, shifts, launch->params);
    cascade_carry(states, VECT_SIZE, ++steps, launch->params);
  }
  for (at += line; at < launch->positions; at += TAIL_UNROLL * lines) {
    place_t places[TAIL_UNROLL];
    int valid = 0;
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u) {
      valid += at + u * lines < launch->positions;
      places[u] = locate_reduced(launch, start, at + (valid - 1) * lines);
    }
    fold_tail_vectors(states, src, places, valid, shifts, launch->params);
  }
  cascade_finish(states, VECT_SIZE, steps, launch->params);
}

// Folds each of `count` planes in the matrix pairwise into its first cell. The whole group calls.
void fold_planes(local state_t *matrix, uint count, uint length, uint pitch, params_t params) {
  while (length > 1) {
    const uint upper = (length + 1) / 2, pairs = length - upper;
    for (uint i = get_local_id(0); i < count * pairs; i += GROUP_SIZE) {
      const uint at = i / pairs * pitch + i % pairs;
      matrix[matrix_cell(at)] =
          op_combine(matrix[matrix_cell(at)], matrix[matrix_cell(at + upper)], params);
    }
    length = upper;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const int id = get_local_id(0), stack = launch->stacked_rows;
  const index_t output_stride = lead_offset(launch->kept[0].src_stride, launch->lead);
  const bool planes = VECT_SIZE > 1 && output_stride > 1;
  const uint pitch = planes ? output_stride : stack;
  const int width = (count - 1) * pitch + stack;
  const uint lanes = ((launch->block_outputs - 1) * pitch + stack + VECT_SIZE - 1) / VECT_SIZE;
  const int line = id / lanes;
  int column = id % lanes * VECT_SIZE, overlap = 0;
  if (UNALIGNED_VECTORS && stack == 1) {
    const index_t padded = block * launch->block_outputs + column;
    const index_t within_row = KEPT_RANK == 1 ? padded : padded % padded_row(launch);
    overlap = max(within_row + VECT_SIZE - launch->row_columns, (index_t)0);
    column = unpadded(launch, padded) - first;
  } else if (UNALIGNED_VECTORS) {
    overlap = max(column + VECT_SIZE - width, 0);
  }
  if (line < launch->local_acc && column < width) {
    column -= overlap;
    const offset_t step = vector_step(launch->kept[0].src_stride);
    const offset_t start = stack == 1 ? locate_output(launch, first + column).src
                                      : move(locate_output(launch, first).src, column, step);
    index_t shifts[VECT_SIZE];
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) {
      const index_t row = stack == 1 ? 0 : planes ? (column + v) % pitch : (column + v) / (uint)count;
      shifts[v] = row * launch->index_step;
    }
    state_t states[LEVELS * VECT_SIZE];
    fold_share(src, launch, start, line, shifts, states);
    // The rows after the last whole stack.
    if (!planes && stack > 1 && line == 0 && get_group_id(1) == 0 && column < launch->edge) {
      const place_t place = locate_reduced(launch, start, launch->positions);
#pragma unroll VECT_SIZE
      for (int v = 0; v < VECT_SIZE; ++v) {
        if (column + v >= launch->edge) break;
        const item_t x = load_item(seek(src, move(place.src, v, step)));
        states[v] = fold_item(states[v], x, place.out + shifts[v], launch->params);
      }
    }
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) {
      if (v >= overlap) scratch->matrix[matrix_cell(line * width + column + v)] = states[v];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  fold_matrix(scratch->matrix, launch->local_acc * (planes ? 1 : stack), planes ? width : count,
              launch->params);
  fold_planes(scratch->matrix, count, planes ? stack : 1, pitch, launch->params);
  for (uint i = id; i < count; i += GROUP_SIZE)
    deposit(sink, launch, first + i, scratch->matrix[matrix_cell(planes ? i * pitch : i)]);
  barrier(CLK_LOCAL_MEM_FENCE);
}
