// The last element that can lie within a range, among those at the positions from `first` to `last`. Of
// elements that equal the range's end, only those with an early enough index lie within it.
element_t upper_bound(const feed_t *feed, const launch_t *launch, entry_t high, index_t first,
                      index_t last) {
  const uindex_t earliest = min(feed_place(feed, launch, first).out, feed_place(feed, launch, last).out);
  const code_t code = entry_code(high);
  const bool late = TAKES_K && INDICES_RISE && code > 0 && earliest << launch->tag_shift > entry_tag(high);
  return bound_of(code - late);
}
