// The rows of the source that a worker reads: each position is one.
void source_rows(const launch_t *launch, lists_t lists, index_t first, index_t last,
                 index_t rows[FULL_UNROLL]) {
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) rows[u] = min(first + u, last);
}
