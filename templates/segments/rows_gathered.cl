// The rows of the source that a worker reads: those that the indices name.
void source_rows(const launch_t *launch, lists_t lists, index_t first, index_t last,
                 index_t rows[FULL_UNROLL]) {
  load_entries(launch, lists, first, 1, last, launch->source_rows, rows);
}
