// A feed is the elements that an output's team reads: one column of a segment's rows. Nothing that is
// read from the lists is trusted.

typedef struct {
  const global segment_t *offsets;
  const global row_number_t *entries;
  global uint *status;
} lists_t;

typedef struct {
  source_t src;
  offset_t start;
  index_t count;
  const global stored_t *candidates;  // ragged data has none, and so needs neither rank nor seen
  index_t rank;
  seen_t seen;
  lists_t lists;
  index_t first;
} feed_t;

index_t offset_at(const launch_t *launch, lists_t lists, index_t i) {
  const usegment_t offset = lists.offsets[i];
  if (offset <= (uindex_t)launch->positions) return offset;
  report(lists.status, 0, i);
  return launch->positions;
}

feed_t source_feed(source_t src, const launch_t *launch, lists_t lists, index_t output) {
  const index_t own = min(output, launch->outputs - 1), segment = own / launch->columns;
  const index_t first = offset_at(launch, lists, segment), end = offset_at(launch, lists, segment + 1);
  if (end < first) report(lists.status, 0, segment + 1);
  const index_t count = output == own ? max(end, first) - first : 0;
  return (feed_t){src, locate_output(launch, own).src, count, 0, 0, {0, false}, lists, first};
}

place_t feed_place(const feed_t *feed, const launch_t *launch, index_t position) {
  index_t row = feed->first + position;
  if (GATHERS) {
    const urow_number_t entry = feed->lists.entries[row];
    if (entry >= (uindex_t)launch->source_rows) report(feed->lists.status, 1, row);
    row = entry < (uindex_t)launch->source_rows ? entry : 0;
  }
  return (place_t){move(feed->start, row, launch->step), BY_KEYS ? row : position};
}
