// The lists that say which rows an output folds. Nothing read from them is trusted.
//
// In launch_t, `step` is a row's stride. The slowest kept axis is that of the segments or bins, so
// an output's number is segment * columns + column.

typedef struct {
  const global segment_t *offsets;
  const global entry_t *entries;  // indices or keys
  global uint *status;
} lists_t;

// Reads the entries at `first`, `first + step` and so on, and that at `last` for any past it. One
// that is not below `limit` is reported, and read as 0. A missing key is read as -1.
void load_entries(const launch_t *launch, lists_t lists, index_t first, index_t step, index_t last, index_t limit,
                  index_t values[FULL_UNROLL]) {
  entry_t entries[FULL_UNROLL];
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) entries[u] = lists.entries[min(first + u * step, last)];
  int bad = FULL_UNROLL;
#pragma unroll
  for (int u = FULL_UNROLL - 1; u >= 0; --u) {
    const bool missing = MISSING_KEYS && entries[u] == launch->missing_key;
    const bool good = missing | ((uentry_t)entries[u] < (uindex_t)limit);
    values[u] = missing ? -1 : (good ? entries[u] : 0);
    bad = good ? bad : u;
  }
  if (bad < FULL_UNROLL) report(lists.status, ENTRY_LIST, min(first + bad * step, last));
}
