// Short rows that lie close together. The group copies a block of them to local memory by aligned
// vectors, whatever the rows' own alignment, and then each work-item folds whole rows.

// A packet's worth of room at each end takes the elements before and after the aligned vectors.
typedef union {
  packet_t packets[FULL_UNROLL * GROUP_SIZE + 2];
  src_t elements[(FULL_UNROLL * GROUP_SIZE + 2) * VECT_SIZE];
} scratch_t;

// Copies `length` elements, and returns where the first one went.
int stage(source_t src, int head, int length, local scratch_t *scratch) {
  const int id = get_local_id(0), origin = VECT_SIZE - head;
  const int vectors = max(length - head, 0) / VECT_SIZE;
  packet_t packets[FULL_UNROLL];
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    const int i = u * GROUP_SIZE + id;
    if (i < vectors) packets[u] = load_packet(src + head + i * VECT_SIZE);
  }
  for (int i = id; i < length - vectors * VECT_SIZE; i += GROUP_SIZE) {
    const int at = i < head ? i : i + vectors * VECT_SIZE;
    scratch->elements[origin + at] = src[at];
  }
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    const int i = u * GROUP_SIZE + id;
    if (i < vectors) scratch->packets[1 + i].word = packets[u].word;
  }
  return origin;
}

typedef const local src_t *rows_t;

rows_t stage_rows(source_t src, const launch_t *launch, index_t first, index_t count,
                  local scratch_t *scratch) {
  const int pitch = launch->kept[0].src_stride;
  const index_t start = first * pitch;
  const int head = -(launch->phase + start) & (VECT_SIZE - 1);
  const int length = (count - 1) * pitch + launch->positions;
  return scratch->elements + stage(src + start, head, length, scratch);
}

item_t row_item(rows_t rows, const launch_t *launch, int row, int i) {
  return decode(rows[row * (int)launch->kept[0].src_stride + i]);
}

// Rows are too short to need a cascade.
state_t fold_row(rows_t rows, const launch_t *launch, int row) {
  state_t state = op_identity();
  int i = 0;
#pragma unroll 1
  for (; i + TILE <= launch->positions; i += TILE) {
    item_t x[TILE];
    long index[TILE];
#pragma unroll
    for (int t = 0; t < TILE; ++t) {
      x[t] = row_item(rows, launch, row, i + t);
      index[t] = launch->index_origin + (i + t) * launch->index_step;
    }
    state = op_absorb(state, x, index, launch->params);
  }
#pragma unroll TILE
  for (int t = 0; t < TILE - 1; ++t, ++i) {
    if (i >= launch->positions) break;
    const long index = launch->index_origin + i * launch->index_step;
    state = fold_item(state, row_item(rows, launch, row, i), index, launch->params);
  }
  return state;
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t first,
                index_t count, local scratch_t *scratch) {
  const rows_t rows = stage_rows(src, launch, first, count, scratch);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int row = get_local_id(0); row < count; row += GROUP_SIZE)
    deposit(sink, launch, first + row, fold_row(rows, launch, row));
  barrier(CLK_LOCAL_MEM_FENCE);
}
