// Several inputs are not staged: each work-item reads its short rows where they lie.

typedef char staging_t;
typedef source_t rows_t;

rows_t fetch_rows(source_t src, const launch_t *launch, index_t first, index_t count,
                  local staging_t *staging) {
  return seek(src, locate_output(launch, first).src);
}

item_t row_item(rows_t rows, const launch_t *launch, int row, int i) {
  return load_item(seek(rows, advance(launch, locate_output(launch, row), i).src));
}
