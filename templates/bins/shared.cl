// Rows go straight into the bins in the workspace.

typedef char bins_t;

void open_bins(const launch_t *launch, local bins_t *bins) {}

bool has_own_bins(const launch_t *launch) { return false; }

void fill_bin(sink_t sink, const launch_t *launch, local bins_t *bins, index_t key, index_t column,
              bin_t bin, bool own) {
  const long output = key * launch->columns + column;
  add_to_bin((global ulong *)sink.workspace + output * BIN_CELLS, bin);
}

void close_bins(sink_t sink, const launch_t *launch, index_t first, index_t count,
                local bins_t *bins) {}
