// The lanes of a line copy a stretch of its indices to local memory together, so that no read of
// the source then waits for one from global memory.

typedef struct {
  index_t rows[GROUP_SIZE * FULL_UNROLL];
} preloaded_t;

// The whole sub-group calls, each line for its own positions from `first` on.
void preload(const launch_t *launch, lists_t lists, index_t first, index_t end, int lanes,
             local preloaded_t *all) {
  const int id = subgroup_id() * SUBGROUP_SIZE + lane_id(), lane = id & (lanes - 1);
  index_t rows[FULL_UNROLL] = {0};
  if (first < end) load_entries(launch, lists, first + lane, lanes, end - 1, launch->source_rows, rows);
  subgroup_barrier();
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u)
    all->rows[(id - lane) * FULL_UNROLL + u * lanes + lane] = rows[u];
  subgroup_barrier();
}

void line_rows(const launch_t *launch, lists_t lists, index_t first, index_t last, int slot,
               local preloaded_t *all, index_t rows[FULL_UNROLL]) {
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) rows[u] = all->rows[slot + u];
}
