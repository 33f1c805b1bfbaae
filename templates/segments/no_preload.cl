// Every lane of a line finds the source's rows for itself.

typedef char preloaded_t;

void preload(const launch_t *launch, lists_t lists, index_t first, index_t end, int lanes,
             local preloaded_t *all) {}

void line_rows(const launch_t *launch, lists_t lists, index_t first, index_t last, int slot,
               local preloaded_t *all, index_t rows[FULL_UNROLL]) {
  source_rows(launch, lists, first, last, rows);
}
