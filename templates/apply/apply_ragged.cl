// Ragged data, which earlier launches have folded. A task is FULL_UNROLL rows of one column. Nothing that
// is read from the lists is trusted, and the launch that folded has reported what is wrong with them.

// The rows from `begin` up to `end` are those of segment or bin `number`, or of none if that is -1.
typedef struct {
  index_t number, begin, end;
} span_t;

index_t offset_at(const global segment_t *offsets, const launch_t *launch, index_t i) {
  const usegment_t offset = offsets[i];
  return offset <= (uindex_t)launch->positions ? offset : launch->positions;
}

span_t find_span(const global segment_t *offsets, const global entry_t *keys, const launch_t *launch, index_t row) {
  if (MISSING_KEYS && keys[row] == launch->missing_key) return (span_t){-1, 0, row + 1};
  if (BY_KEYS) return (span_t){(uentry_t)keys[row] < (uindex_t)launch->segments ? (index_t)keys[row] : -1, 0, row + 1};
  index_t low = 0, high = launch->segments + 1;  // the search is for the first offset above the row
  while (low < high) {
    const index_t middle = low + (high - low) / 2;
    const bool above = offset_at(offsets, launch, middle) > row;
    high = above ? middle : high;
    low = above ? low : middle + 1;
  }
  if (low == 0 || low > launch->segments) return (span_t){-1, 0, row + 1};
  return (span_t){low - 1, offset_at(offsets, launch, low - 1), offset_at(offsets, launch, low)};
}

void apply_task(source_t src, sink_t sink, const launch_t *launch, const global segment_t *offsets,
                const global entry_t *keys, index_t task) {
  const index_t column = task % launch->columns, first = task / launch->columns * FULL_UNROLL;
  const place_t start = locate_output(launch, column);
  for (index_t row = first, end = min(first + FULL_UNROLL, launch->positions); row < end;) {
    const span_t span = find_span(offsets, keys, launch, row);
    if (span.number < 0) {
      sink.dst0[locate_spot(launch, start, row++).dst] = encode(op_left_out());
      continue;
    }
    const summary_t summary = stored_summary(sink, launch, span.number * launch->columns + column);
    do {
      spot_t spot = locate_spot(launch, start, row);
      spot.place.out = row - span.begin;
      apply_item(src, sink, launch, spot, summary);
    } while (++row < min(span.end, end));
  }
}

void apply_tasks(source_t src, sink_t sink, const launch_t *launch, const global segment_t *offsets,
                 const global entry_t *keys) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block * launch->block_outputs, end = min(first + launch->block_outputs, launch->tasks);
    for (index_t task = first + get_local_id(0); task < end; task += GROUP_SIZE)
      apply_task(src, sink, launch, offsets, keys, task);
  }
}
