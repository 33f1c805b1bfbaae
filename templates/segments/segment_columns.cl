// Segments of wide or gathered rows. A line of neighbouring work-items takes a vector of columns
// each, and walks its own piece of the path. It reads FULL_UNROLL rows at a time, whatever the
// segments are, and writes the results of those that lie within its piece.

typedef struct {
  // Each line's share of the first segment that it closes, and of the one that it leaves open.
  state_t heads[VECT_SIZE][GROUP_SIZE], tails[VECT_SIZE][GROUP_SIZE];
  point_t points[GROUP_SIZE + 1];
  preloaded_t preloaded;
} scratch_t;

// Folds the rows of a batch from the `begin`th up to the `end`th. Their indices are `index`.
void fold_batch(state_t *states, item_t x[VECT_SIZE][TILE], const long index[TILE], int begin,
                int end, params_t params) {
  if (end - begin == TILE) {
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) states[v] = op_absorb(states[v], x[v], index, params);
    return;
  }
#pragma unroll
  for (int u = 0; u < TILE; ++u) {
    if ((u < begin) | (u >= end)) continue;
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) states[v] = fold_item(states[v], x[v][u], index[u], params);
  }
}

void load_batch(source_t src, const launch_t *launch, const index_t rows[TILE], index_t first, index_t last,
                item_t x[VECT_SIZE][TILE]) {
  place_t places[TILE];
  packet_t packets[TILE];
#pragma unroll
  for (int u = 0; u < TILE; ++u) places[u].src = row_offset(launch, (offset_t){0}, rows[u], min(first + u, last));
  load_packets(src, places, TILE, packets);
#pragma unroll
  for (int u = 0; u < TILE; ++u) {
    item_t vector[VECT_SIZE];
    decode_packet(packets[u], vector);
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) x[v][u] = vector[v];
  }
}

// Adds to each line's tail those of the lines before it that have the same segment open.
// PoCL 7 gets this wrong unless a barrier precedes the loop and every work-item stores.
void join_tails(int id, int line, int lanes, local scratch_t *scratch, params_t params) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = 1; distance * lanes < GROUP_SIZE; distance *= 2) {
    const bool joins =
        line >= distance &&
        scratch->points[line + 1 - distance].segment == scratch->points[line + 1].segment;
    state_t joined[VECT_SIZE];
    for (int v = 0; v < VECT_SIZE; ++v) {
      joined[v] = scratch->tails[v][id];
      if (joins)
        joined[v] = op_combine(scratch->tails[v][id - distance * lanes], joined[v], params);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int v = 0; v < VECT_SIZE; ++v) scratch->tails[v][id] = joined[v];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t first,
                index_t count, local scratch_t *scratch) {
  const params_t params = launch->params;
  const int id = subgroup_id() * SUBGROUP_SIZE + lane_id(), lines = launch->local_acc;
  const int lanes = GROUP_SIZE / lines, line = id / lanes, lane = id % lanes;
  const index_t column = first + lane * VECT_SIZE;
  const bool active = column < first + count;
  const path_t path = find_path(launch, lists, lines);
  find_points(launch, lists, path, lines, scratch->points);
  const point_t from = scratch->points[line], to = scratch->points[line + 1];
  if ((id == 0) & (first == 0))
    describe_head(sink, launch, lists, path, path.piece * lines, from, scratch->points[lines]);

  src = seek(src, locate_output(launch, active ? column : first).src);
  index_t segment = from.segment, row = from.row;
  range_t its = segment_rows(launch, lists, min(segment, launch->segments - 1));
  state_t states[LEVELS * VECT_SIZE];
  uint steps = 0;
  cascade_start(states, VECT_SIZE);
  for (index_t done = 0; done < path.piece; done += lanes * TILE) {
    preload(launch, lists, from.row + done, to.row, lanes, &scratch->preloaded);
    for (int slot = line * lanes * TILE;
         active & (slot < (line + 1) * lanes * TILE) & ((row < to.row) | (segment < to.segment));
         slot += TILE) {
      const int size = clamp(to.row - row, (index_t)0, (index_t)TILE);
      index_t rows[TILE] = {0};
      item_t x[VECT_SIZE][TILE];
      if (size > 0) {
        line_rows(launch, lists, row, to.row - 1, slot, &scratch->preloaded, rows);
        load_batch(src, launch, rows, row, to.row - 1, x);
      }
      for (int begin = 0, end;; begin = end) {
        end = segment < to.segment ? clamp(its.end - row, (index_t)begin, (index_t)size) : size;
        long index[TILE];
#pragma unroll
        for (int u = 0; u < TILE; ++u)
          index[u] = BY_KEYS ? rows[u] : max(row - its.begin, (index_t)-begin) + u;
        fold_batch(states, x, index, begin, end, params);
        cascade_carry(states, VECT_SIZE, ++steps, params);
        if ((segment == to.segment) | ((its.end > row + size) & (row + size < to.row))) break;
        cascade_finish(states, VECT_SIZE, steps, params);
#pragma unroll
        for (int v = 0; v < VECT_SIZE; ++v) {
          if (segment == from.segment) {
            scratch->heads[v][id] = states[v];
          } else {
            emit_result(sink, launch, segment * launch->columns + column + v, states[v],
                        its.end - its.begin);
          }
        }
        cascade_start(states, VECT_SIZE);
        steps = 0;
        its = segment_rows(launch, lists, min(++segment, launch->segments - 1));
      }
      row += size;
    }
  }
  cascade_finish(states, VECT_SIZE, steps, params);
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) scratch->tails[v][id] = states[v];

  join_tails(id, line, lanes, scratch, params);
#pragma unroll 1
  for (int v = 0; v < (active ? VECT_SIZE : 0); ++v) {
    if (line == lines - 1) leave_open(sink, launch, column + v, scratch->tails[v][id]);
    if (to.segment == from.segment) continue;
    const state_t before = line > 0 ? scratch->tails[v][id - lanes] : op_identity();
    close_segment(sink, launch, scratch->points[0].segment, from.segment,
                  segment_rows(launch, lists, from.segment), column + v,
                  op_combine(before, scratch->heads[v][id], params));
  }
}
