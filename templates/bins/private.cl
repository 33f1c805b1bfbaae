// Rows go into the group's own bins, which it adds to those in the workspace at the end. Few bins
// come in several copies, so that work-items seldom meet in one.

typedef struct {
  ulong cells[PRIVATE_CELLS];
} bins_t;

uint private_outputs(const launch_t *launch) { return launch->bins * launch->block_outputs; }

local ulong *private_bin(const launch_t *launch, local bins_t *bins, uint output, uint copy) {
  return bins->cells + (output * (uint)launch->copies + copy) * BIN_CELLS;
}

void open_bins(const launch_t *launch, local bins_t *bins) {
  const uint cells = private_outputs(launch) * launch->copies * BIN_CELLS;
  for (uint i = get_local_id(0); i < cells; i += GROUP_SIZE) bins->cells[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Whether each line has a copy to itself, and so needs no atomics.
bool has_own_bins(const launch_t *launch) { return launch->copies == launch->local_acc; }

// A block's width is a power of two.
void fill_bin(sink_t sink, const launch_t *launch, local bins_t *bins, index_t key, index_t column,
              bin_t bin, bool own) {
  const uint width = launch->block_outputs, line = get_local_id(0) >> (31 - clz(width));
  const uint output = key * width + (column & (width - 1));
  add_to_private_bin(private_bin(launch, bins, output, line & (launch->copies - 1)), bin, own);
}

// Returns whether anything went into it.
bool read_private_bin(const local ulong *cells, bin_t *bin) {
  ulong bits[BIN_CELLS], any_bits = 0;
#pragma unroll
  for (int c = 0; c < BIN_CELLS; ++c) any_bits |= bits[c] = cells[c];
  *bin = bin_of(bits);
  return any_bits != 0;
}

void close_bins(sink_t sink, const launch_t *launch, index_t first, index_t count,
                local bins_t *bins) {
  const uint outputs = private_outputs(launch), width = launch->block_outputs;
  bin_t bin;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint copies = launch->copies / 2; copies > 0; copies /= 2) {
    for (uint i = get_local_id(0); i < outputs * copies; i += GROUP_SIZE) {
      local ulong *cells = private_bin(launch, bins, i / copies, i % copies);
      if (read_private_bin(cells + copies * BIN_CELLS, &bin)) add_to_private_bin(cells, bin, true);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint i = get_local_id(0); i < outputs; i += GROUP_SIZE) {
    const long output = i / width * launch->columns + first + i % width;
    if (read_private_bin(private_bin(launch, bins, i, 0), &bin))
      add_to_bin((global ulong *)sink.workspace + output * BIN_CELLS, bin);
  }
}
