// A work-item's columns lie a group apart, so neighbours still read and write neighbouring elements,
// whatever the layout.

typedef struct {
  source_t starts[VECT_SIZE];
  index_t first, end;  // of the outputs
} columns_t;

columns_t find_columns(source_t src, const launch_t *launch, index_t block, index_t first,
                       index_t count) {
  columns_t columns;
  columns.first = first + get_local_id(0);
  columns.end = first + count;
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {  // past the block's end, it reads the last column again
    const index_t output = min(columns.first + v * GROUP_SIZE, columns.end - 1);
    columns.starts[v] = seek(src, locate_output(launch, output).src);
  }
  return columns;
}

void load_rows(const columns_t *columns, const offset_t rows[TILE], int count,
               item_t x[TILE][VECT_SIZE]) {
#pragma unroll
  for (int u = 0; u < TILE; ++u) {
    if (u >= count) break;
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) x[u][v] = load_item(seek(columns->starts[v], rows[u]));
  }
  issue_loads();
}

void deposit_columns(sink_t sink, const launch_t *launch, const columns_t *columns,
                     const state_t states[VECT_SIZE]) {
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {
    const index_t output = columns->first + v * GROUP_SIZE;
    if (output < columns->end) deposit(sink, launch, output, states[v]);
  }
}
