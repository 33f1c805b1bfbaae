// A group counts its share of a block of outputs in local memory, and then adds its counts to the
// cells in the workspace. Each bin has several `slots`, one or more for each output of the block, so
// that neighbouring work-items seldom meet in one. With no slots, elements go straight to the cells.

typedef struct {
  uint counters[COUNTERS];
} scratch_t;

global ulong *bin_cell(sink_t sink, const launch_t *launch, int bin, index_t column) {
  return (global ulong *)sink.workspace + (long)bin * launch->columns + column;
}

void count_item(sink_t sink, const launch_t *launch, index_t column, item_t x,
                local scratch_t *scratch) {
  const int bin = op_map(x, 0, launch->params).bin, slots = launch->slots;
  if ((bin < 0) | input_is_left_out(x)) return;
  local uint *counter = scratch->counters + bin * slots + (get_local_id(0) & (slots - 1));
  if (slots == 0) {
    add_to_cell(bin_cell(sink, launch, bin, column), 1);
  } else if (GROUP_SIZE == 1) {
    ++*counter;
  } else {
    atomic_inc(counter);
  }
}

// Counts the vectors that one `line` of work-items takes, and the elements after the last vector.
void count_share(source_t src, sink_t sink, const launch_t *launch, index_t column, index_t line,
                 local scratch_t *scratch) {
  const offset_t start = locate_output(launch, column).src;
  const index_t lines = launch->local_acc, vectors = launch->positions / VECT_SIZE;
  const index_t share = (vectors / (index_t)get_num_groups(1) / lines + 1) * lines;
  const index_t begin = min((long)get_group_id(1) * share, (long)vectors);
  const index_t end = min((long)begin + share, (long)vectors);
  for (index_t at = begin + line; at < end; at += FULL_UNROLL * lines) {
    place_t places[FULL_UNROLL];
    packet_t packets[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u)
      places[u] = locate_reduced(launch, start, min(at + u * lines, end - 1) * VECT_SIZE);
    load_packets(src, places, FULL_UNROLL, packets);
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      if (at + u * lines >= end) break;
      item_t x[VECT_SIZE];
      decode_packet(packets[u], x);
#pragma unroll
      for (int v = 0; v < VECT_SIZE; ++v) count_item(sink, launch, column, x[v], scratch);
    }
  }
  if (VECT_SIZE == 1 || get_group_id(1) > 0) return;
  for (index_t at = vectors * VECT_SIZE + line; at < launch->positions; at += lines) {
    const item_t x = load_item(seek(src, locate_reduced(launch, start, at).src));
    count_item(sink, launch, column, x, scratch);
  }
}

void fold_blocks(source_t src, sink_t sink, const launch_t *launch, local scratch_t *scratch) {
  const uint id = get_local_id(0), width = launch->block_outputs, slots = launch->slots;
  const uint totals = slots > 0 ? launch->bins * width : 0;
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block * width;
    for (uint i = id; i < launch->bins * slots; i += GROUP_SIZE) scratch->counters[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + id % width < launch->columns)
      count_share(src, sink, launch, first + id % width, id / width, scratch);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = id; i < totals; i += GROUP_SIZE) {
      uint total = 0;
      for (uint slot = i % width; slot < slots; slot += width)
        total += scratch->counters[i / width * slots + slot];
      if (total > 0) add_to_cell(bin_cell(sink, launch, i / width, first + i % width), total);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
