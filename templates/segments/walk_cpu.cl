// A work-item walks its piece of the path, a segment at a time.
void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t first,
                index_t count, local scratch_t *scratch) {
  const path_t path = find_path(launch, lists, 1);
  const point_t from = find_point(launch, lists, path, get_group_id(1));
  const point_t to = find_point(launch, lists, path, get_group_id(1) + 1);
  const index_t extent = launch->kept[0].extent;
  if (first == 0) describe_head(sink, launch, lists, path, path.piece, from, to);
  for (index_t column = first, last = first + count; column < last;) {
    const int width = min(min(last - column, extent - column % extent), (index_t)WALK_COLUMNS);
    const offset_t origin = locate_output(launch, column).src;
    range_t rows = {from.row, from.row};
    for (index_t segment = from.segment; segment <= to.segment; ++segment) {
      const range_t its = segment_rows(launch, lists, min(segment, launch->segments - 1));
      const bool closes = segment < to.segment;
      rows = (range_t){rows.end, max(closes ? min(its.end, to.row) : to.row, rows.end)};
      lanes_t levels[LEVELS];
      const lanes_t *lanes =
          fold_range(src, launch, lists, origin, width, rows, min(its.begin, rows.begin), levels);
      for (int c = 0; c < width; ++c) {
        if (closes) {
          close_segment(sink, launch, from.segment, segment, its, column + c, lane_state(lanes, c));
        } else {
          leave_open(sink, launch, column + c, lane_state(lanes, c));
        }
      }
    }
    column += width;
  }
}
