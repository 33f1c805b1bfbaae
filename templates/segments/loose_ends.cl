// A split's piece of the path starts and ends in the middle of segments. It leaves in the workspace
// its share of the first segment that it closes, which is its head, and of the one that it leaves
// open, its tail. A second launch joins each head to the tails before it.

typedef struct {
  long segment;  // -1 if the split closes none
  long rows;
  long first_split;
} head_t;

global head_t *head_of(sink_t sink, index_t split) {
  return (global head_t *)sink.workspace + split;
}

global uint *end_words(sink_t sink, const launch_t *launch, index_t split, bool tail,
                       index_t column) {
  global uint *words = (global uint *)head_of(sink, get_num_groups(1));
  return words + ((2 * (long)split + tail) * launch->columns + column) * STATE_WORDS;
}

void store_end(sink_t sink, const launch_t *launch, bool tail, index_t column, state_t state) {
  store_state(end_words(sink, launch, get_group_id(1), tail, column), state);
}

// One work-item of each split calls, with the steps in a split's piece.
void describe_head(sink_t sink, const launch_t *launch, lists_t lists, path_t path, index_t steps,
                   point_t from, point_t to) {
  const index_t split = get_group_id(1);
  if (split == 0) return;
  head_t head = {-1, 0, 0};
  if (to.segment > from.segment) {
    const range_t rows = segment_rows(launch, lists, from.segment);
    const index_t start = max(rows.begin - path.rows.begin, (index_t)0) + from.segment;
    head = (head_t){from.segment, rows.end - rows.begin, min(start / steps, split)};
  }
  *head_of(sink, split) = head;
}

// `first` is the first segment that the split closes.
void close_segment(sink_t sink, const launch_t *launch, index_t first, index_t segment,
                   range_t rows, index_t column, state_t state) {
  if ((segment == first) & (get_group_id(1) > 0)) {
    store_end(sink, launch, false, column, state);
  } else {
    emit_result(sink, launch, segment * launch->columns + column, state, rows.end - rows.begin);
  }
}

void leave_open(sink_t sink, const launch_t *launch, index_t column, state_t state) {
  if (get_group_id(1) + 1 < get_num_groups(1)) store_end(sink, launch, true, column, state);
}
