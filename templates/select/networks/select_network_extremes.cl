// A work-item keeps an output's first entries in order. It sorts the next few and merges them in,
// round by round. Entries and results pass through local memory, so that neighbouring work-items
// can read and write neighbouring addresses.

typedef struct {
  entry_t entries[GROUP_SIZE][NETWORK_SIZE + 1];  // the padding spreads the rows over the banks
} scratch_t;

typedef struct {
  uint row, column;
} cell_t;

// The cell of scratch_t that this work-item moves in its turn `i`.
cell_t my_cell(int i, bool across) {
  const uint id = get_local_id(0), flat = i * GROUP_SIZE + id;
  return (cell_t){across ? id : flat / NETWORK_SIZE, across ? i : flat % NETWORK_SIZE};
}

// The lesser of each pair rise and then fall, so the last stage of a bitonic sort orders them. That
// stage takes a power of two, and so imagines `lead` entries in front that are less than all.
void merge_entries(entry_t best[NETWORK_SIZE], const entry_t more[NETWORK_SIZE]) {
  const int lead = MERGE_SIZE - NETWORK_SIZE;
#pragma unroll
  for (int i = 0; i < NETWORK_SIZE; ++i) best[i] = entry_min(best[i], more[NETWORK_SIZE - 1 - i]);
#pragma unroll
  for (int gap = MERGE_SIZE / 2; gap > 0; gap /= 2) {
#pragma unroll
    for (int i = 0; i < NETWORK_SIZE; ++i)
      if (((i + lead) & gap) == 0) order(best, i, i + gap);
  }
}

void load_round(source_t src, const launch_t *launch, const offset_t starts[NETWORK_SIZE], index_t at,
                packet_t packets[NETWORK_SIZE], index_t indices[NETWORK_SIZE]) {
#pragma unroll
  for (int i = 0; i < NETWORK_SIZE; ++i) {
    const index_t position = min(at + (index_t)my_cell(i, launch->across).column, launch->positions - 1);
    const place_t place = locate_reduced(launch, starts[i], position);
    packets[i] = load_packet(seek(src, place.src));
    indices[i] = USES_INDEX ? place.out : position;
  }
  issue_loads();
}

void select_block(source_t src, sink_t sink, const launch_t *launch, index_t first,
                  local scratch_t *scratch) {
  const uint id = get_local_id(0);
  offset_t starts[NETWORK_SIZE];
#pragma unroll
  for (int i = 0; i < NETWORK_SIZE; ++i) {
    const index_t output = first + (index_t)my_cell(i, launch->across).row;
    starts[i] = locate_output(launch, min(output, launch->outputs - 1)).src;
  }
  packet_t packets[NETWORK_SIZE];
  index_t indices[NETWORK_SIZE];
  entry_t best[NETWORK_SIZE], more[NETWORK_SIZE];
#pragma unroll
  for (int i = 0; i < NETWORK_SIZE; ++i) best[i] = last_entry();
  load_round(src, launch, starts, 0, packets, indices);
#pragma unroll 1
  for (index_t at = 0; at < launch->positions; at += NETWORK_SIZE) {
#pragma unroll
    for (int i = 0; i < NETWORK_SIZE; ++i) {
      const cell_t cell = my_cell(i, launch->across);
      bool counts = at + (index_t)cell.column < launch->positions;
      const entry_t e = packet_entry(launch, packets[i], indices[i], &counts);
      scratch->entries[cell.row][cell.column] = entry_if(counts, e);
    }
    group_meets();
    if (at + NETWORK_SIZE < launch->positions) load_round(src, launch, starts, at + NETWORK_SIZE, packets, indices);
#pragma unroll
    for (int i = 0; i < NETWORK_SIZE; ++i) more[i] = scratch->entries[id][i];
    group_meets();
    sort_entries(more);
    merge_entries(best, more);
  }
#pragma unroll
  for (int i = 0; i < NETWORK_SIZE; ++i) scratch->entries[id][i] = best[i];
  group_meets();
#pragma unroll 1
  for (uint flat = id; flat < GROUP_SIZE * (uint)launch->values; flat += GROUP_SIZE) {
    const uint row = flat / (uint)launch->values, value = flat % (uint)launch->values;
    if (first + row < launch->outputs) emit_extreme(sink, launch, first + row, value, scratch->entries[row][value]);
  }
  group_meets();
}

void select_blocks(source_t src, sink_t sink, const launch_t *launch, lists_t lists,
                   local scratch_t *scratch) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0))
    select_block(src, sink, launch, block * GROUP_SIZE, scratch);
}
