// Segments along the fastest axis. The group reads a tile of rows at a time, whatever the segments
// are. Each work-item folds TILE neighbouring rows into pieces, which are cut where segments start.
// Then a work-item for each segment that ends in the tile joins that segment's pieces.

#define TILE_ROWS (TILE * GROUP_SIZE)

typedef struct {
  state_t pieces[TILE_ROWS];   // by the row at which each starts
  state_t heads[GROUP_SIZE];  // from a work-item's first row to the next cut or its sub-group's end
  uint starts[GROUP_SIZE];     // a bit for each row that starts a segment
  uint words[GROUP_SIZE];
  point_t points[2];
  uint closed;                 // segments of this split that end in the tiles so far
} scratch_t;

// Marks the ends of the segments from `segment` on that end in these rows of the tile.
void mark_ends(const launch_t *launch, lists_t lists, index_t tile, range_t rows, index_t segment,
               point_t from, point_t to, local scratch_t *scratch) {
  uint closed = 0;
  for (bool more = true; more & (segment < to.segment); segment += TAIL_UNROLL * GROUP_SIZE) {
    index_t ends[TAIL_UNROLL];
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u)
      ends[u] = offset_at(launch, lists, min(segment + u * GROUP_SIZE + 1, to.segment));
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u) {
      more =
          (segment + u * GROUP_SIZE < to.segment) & ((ends[u] <= rows.end) | (rows.end >= to.row));
      if (!more) break;
      closed = segment + u * GROUP_SIZE + 1 - from.segment;
      const uint row = ends[u] - tile;
      if ((ends[u] > rows.begin) & (ends[u] < rows.end))
        atomic_or(scratch->starts + row / TILE, 1u << row % TILE);
    }
  }
  if (closed > 0) atomic_max(&scratch->closed, closed);
}

uint bit_of(index_t row) { return (uindex_t)row < TILE ? 1u << row : 0; }

// Folds a work-item's rows, from `row` on, into pieces, and returns what comes before the first
// cut. The first of them that is among `rows` is in a segment that starts at `start`.
state_t fold_pieces(const item_t x[TILE], index_t row, range_t rows, index_t start, uint starts,
                    uint cuts, local state_t *pieces, params_t params) {
  long index[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    start = (starts >> i & 1) ? row + i : start;
    index[i] = max(min(row + i, rows.end - 1) - start, (index_t)0);
  }
  state_t state = op_identity();
  if (ABSORBS && cuts == 0) return op_absorb(state, x, index, params);
#pragma unroll
  for (int i = TILE - 1; i >= 0; --i) {
    state = fold_item(state, x[i], index[i], params);
    if (cuts >> i & 1) {
      pieces[i * GROUP_SIZE] = state;
      state = op_identity();
    }
  }
  return state;
}

// The fold of those of a segment's rows that are among the tile's.
state_t join_pieces(local scratch_t *scratch, index_t tile, range_t rows, range_t segment,
                    params_t params) {
  const index_t begin = max(segment.begin, rows.begin), end = min(segment.end, rows.end);
  if (begin >= end) return op_identity();
  const uint first = begin - tile, last = end - 1 - tile;
  state_t state = scratch->pieces[first % TILE * GROUP_SIZE + first / TILE];
#pragma unroll 1
  for (uint item = first / TILE + 1; item <= last / TILE; item = (item | (SUBGROUP_SIZE - 1)) + 1)
    state = op_combine(state, scratch->heads[item], params);
  return state;
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t column,
                index_t count, local scratch_t *scratch) {
  const params_t params = launch->params;
  const int id = subgroup_id() * SUBGROUP_SIZE + lane_id();
  const path_t path = find_path(launch, lists, 1);
  for (int i = 0; i < TILE; ++i) scratch->pieces[i * GROUP_SIZE + id] = op_identity();
  scratch->starts[id] = 0;
  if (id == 0) scratch->closed = 0;
  find_points(launch, lists, path, 1, scratch->points);
  const point_t from = scratch->points[0], to = scratch->points[1];
  if ((id == 0) & (column == 0)) describe_head(sink, launch, lists, path, path.piece, from, to);

  const offset_t origin = locate_output(launch, column).src, step = vector_step(launch->step);
  const index_t skew =
      (launch->skew + lead_offset(origin, launch->lead) + from.row) & (VECT_SIZE - 1);
  index_t tile = from.row - skew, segment = from.segment;
  state_t open[LEVELS];  // in the first work-item: the share of `segment` in the tiles so far
  uint steps = 0;
  cascade_start(open, 1);
  do {
    const range_t rows = {max(tile, from.row), min(tile + TILE_ROWS, to.row)};
    const index_t row = tile + id * TILE;
    const bool whole = (row >= rows.begin) & (row + TILE <= rows.end);
    packet_t packets[FULL_UNROLL];
    if (whole) {
#pragma unroll
      for (int u = 0; u < FULL_UNROLL; ++u)
        packets[u] = load_packet(seek(src, move(origin, row + u * VECT_SIZE, step)));
    }
    mark_ends(launch, lists, tile, rows, segment + id, from, to, scratch);
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t next = from.segment + scratch->closed;
    const uint starts = scratch->starts[id];
    const uint cuts = starts | bit_of(rows.begin - row) | bit_of(rows.end - row);
    scratch->starts[id] = 0;
    state_t head = op_identity();
    if ((row < rows.end) & (rows.begin < rows.end)) {
      item_t x[TILE];
      if (whole) {
#pragma unroll
        for (int u = 0; u < FULL_UNROLL; ++u) decode_packet(packets[u], x + u * VECT_SIZE);
      } else {  // rows outside go into pieces that nobody reads
#pragma unroll
        for (int i = 0; i < TILE; ++i)
          x[i] = load_item(seek(src, move(origin, clamp(row + i, rows.begin, rows.end - 1), step)));
      }
      index_t start = 0;
      if (USES_INDEX) {
        const index_t own = max(row, rows.begin);
        const index_t its =
            find_segment(launch, lists, path.rows, segment, next - segment, 0, own + 1);
        start = min(offset_at(launch, lists, its), own);
      }
      head = fold_pieces(x, row, rows, start, starts, cuts, scratch->pieces + id, params);
    }
    scratch->heads[id] =
        fold_segments(head, SUBGROUP_SIZE, cuts != 0, SUBGROUP_SIZE, scratch->words, params);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (index_t each = segment + id; each < next; each += GROUP_SIZE) {
      const range_t its = segment_rows(launch, lists, each);
      state_t state = join_pieces(scratch, tile, rows, its, params);
      if (each == segment) {
        cascade_finish(open, 1, steps, params);
        state = op_combine(open[0], state, params);
        cascade_start(open, 1);
        steps = 0;
      }
      close_segment(sink, launch, from.segment, each, its, column, state);
    }
    if (id == 0) {
      const range_t rest = {next > segment ? offset_at(launch, lists, next) : rows.begin, rows.end};
      open[0] = op_combine(open[0], join_pieces(scratch, tile, rows, rest, params), params);
      cascade_carry(open, 1, ++steps, params);
    }
    segment = next;
    tile += TILE_ROWS;
  } while (tile < to.row);
  cascade_finish(open, 1, steps, params);
  if (id == 0) leave_open(sink, launch, column, open[0]);
}
