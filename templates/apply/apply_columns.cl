// Columns: the fastest axis is kept. Each work-item takes VECT_SIZE outputs. Neighbouring work-items form
// a line across the block's outputs, and local_acc lines share the rows.

#define STATES VECT_SIZE

typedef struct {
  state_t matrix[MATRIX_CELLS(GROUP_SIZE * VECT_SIZE)];
} scratch_t;

typedef struct {
  source_t src;
  place_t columns[VECT_SIZE];  // past the last output, they are that output's
  index_t first;               // the block's first output
  int column;                  // the work-item's first, within the block
  index_t lane, end;           // its line, and its outputs' positions; 0 if it has no outputs
} share_t;

int line_width(const launch_t *launch) { return launch->block_outputs / VECT_SIZE; }

int column_at(const share_t *share, const launch_t *launch, int v) {
  return share->column + v * (COLUMNS_APART ? line_width(launch) : 1);
}

index_t output_at(const share_t *share, const launch_t *launch, int v) {
  return share->first + column_at(share, launch, v);
}

share_t find_share(source_t src, const launch_t *launch, index_t block) {
  const uint id = get_local_id(0), width = line_width(launch);
  share_t share;
  share.src = src;
  share.first = block * launch->block_outputs;
  share.lane = id / width;
  share.column = id % width * (COLUMNS_APART ? 1 : VECT_SIZE);
  share.end = share.lane < launch->local_acc && output_at(&share, launch, 0) < launch->outputs ? launch->positions : 0;
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v)
    share.columns[v] = locate_output(launch, min(output_at(&share, launch, v), launch->outputs - 1));
  return share;
}

spot_t share_spot(const share_t *share, const launch_t *launch, index_t position) {
  return locate_spot(launch, COLUMNS_APART ? (place_t){0} : share->columns[0], position);
}

// Columns have no edge.
void fold_edge(const share_t *share, const launch_t *launch, state_t states[STATES]) {}
void apply_edge(const share_t *share, sink_t sink, const launch_t *launch, const summary_t summaries[STATES]) {}

void load_summaries(const share_t *share, sink_t sink, const launch_t *launch, summary_t summaries[STATES]) {
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v)
    summaries[v] = stored_summary(sink, launch, min(output_at(share, launch, v), launch->outputs - 1));
}

// The whole group calls.
void meet(const share_t *share, sink_t sink, const launch_t *launch, state_t states[STATES],
          summary_t summaries[STATES], local scratch_t *scratch) {
  const uint lines = launch->local_acc, width = launch->block_outputs;
  if (!INDEPENDENT_SUBGROUPS || lines > 1) {
    group_meets();
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) {
      if (share->lane < lines) scratch->matrix[matrix_cell(share->lane * width + column_at(share, launch, v))] = states[v];
    }
    group_meets();
    fold_matrix(scratch->matrix, lines, width, launch->params);
    group_meets();
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) states[v] = scratch->matrix[matrix_cell(column_at(share, launch, v))];
  }
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {
    const index_t output = output_at(share, launch, v);
    summaries[v] = finish_output(sink, launch, output, states[v], share->lane == 0 && output < launch->outputs);
  }
}
