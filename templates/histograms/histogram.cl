// A group counts its share of a block of outputs in local memory, and then adds its counts to the
// cells in the workspace. Each bin has several `slots`, one or more for each output of the block, so
// that neighbouring work-items seldom meet in one. With no slots, elements go straight to the cells.

typedef struct {
  uint counters[COUNTERS];  // with a spare bin, for the elements that do not count
} scratch_t;

global ulong *bin_cell(sink_t sink, const launch_t *launch, int bin, index_t column) {
  return (global ulong *)sink.workspace + (long)bin * launch->columns + column;
}

void count_bin(sink_t sink, const launch_t *launch, index_t column, uint bin, bool in_local,
               local scratch_t *scratch) {
  local uint *mine = scratch->counters + (get_local_id(0) & (launch->slots - 1));
  if (!in_local) {
    add_to_cell(bin_cell(sink, launch, bin, column), 1);
  } else if (GROUP_SIZE == 1) {
    ++mine[bin];
  } else {
    atomic_inc(mine + bin * (uint)launch->slots);
  }
}

void count_by_search(sink_t sink, const launch_t *launch, index_t column, item_t x,
                     local scratch_t *scratch) {
  // The operator's own parameters come first, before those of any map.
  const histogram_params params = *(const histogram_params *)&launch->params;
  const int bin = input_is_left_out(x) ? -1 : histogram_search(op_map(x, 0, launch->params), params);
  if (bin >= 0) count_bin(sink, launch, column, bin, launch->slots > 0, scratch);
}

// Counts the elements whose guesses stand, with no branch. Returns a bit for each other element.
uint count_by_guess(sink_t sink, const launch_t *launch, index_t column, packet_t packet,
                    local scratch_t *scratch) {
  item_t x[VECT_SIZE];
  decode_packet(packet, x);
  uint doubts = 0;
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {
    const state_t guess = op_map(x[v], 0, launch->params);
    if (guess.count == 0) doubts |= 1 << v;
    const uint spare = launch->bins;
    const bool counts = (guess.count > 0) & !input_is_left_out(x[v]);
    count_bin(sink, launch, column, counts ? min(guess.bin, spare) : spare, true, scratch);
  }
  return doubts;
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
    uint doubts = 0;
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      if (at + u * lines >= end) break;
      const uint some = launch->slots > 0 ? count_by_guess(sink, launch, column, packets[u], scratch)
                                          : UINT_MAX >> (32 - VECT_SIZE);
      doubts |= some << u * VECT_SIZE;
    }
    while (doubts != 0) {
      const int bit = 31 - clz(doubts);
      doubts ^= 1U << bit;
      const index_t position = (at + bit / VECT_SIZE * lines) * VECT_SIZE + bit % VECT_SIZE;
      count_by_search(sink, launch, column, load_item(seek(src, locate_reduced(launch, start, position).src)),
                      scratch);
    }
  }
  if (VECT_SIZE == 1 || get_group_id(1) > 0) return;
  for (index_t at = vectors * VECT_SIZE + line; at < launch->positions; at += lines) {
    const item_t x = load_item(seek(src, locate_reduced(launch, start, at).src));
    count_by_search(sink, launch, column, x, scratch);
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
      // Neighbours start at different slots, and so read different banks.
      for (uint step = 0; step < slots; step += width)
        total += scratch->counters[i / width * slots + ((i + step) & (slots - 1))];
      if (total > 0) add_to_cell(bin_cell(sink, launch, i / width, first + i % width), total);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
