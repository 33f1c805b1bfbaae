// A feed is the elements that an output's team reads: its own in the source, or the candidates that
// the last stage kept of them.

typedef char lists_t;

typedef struct {
  source_t src;  // at the output's first element
  index_t count;
  const global stored_t *candidates;  // null for the source
  index_t rank;                       // of a quantile among the candidates
  seen_t seen;                        // of the source, if there are candidates
} feed_t;

feed_t source_feed(source_t src, const launch_t *launch, lists_t lists, index_t output) {
  const offset_t start = locate_output(launch, min(output, launch->outputs - 1)).src;
  return (feed_t){seek(src, start), output < launch->outputs ? launch->positions : 0, 0, 0, {0, false}};
}

place_t feed_place(const feed_t *feed, const launch_t *launch, index_t position) {
  const offset_t first = {0};
  const place_t place = locate_reduced(launch, first, position);
  return (place_t){place.src, USES_INDEX ? place.out : position};
}
