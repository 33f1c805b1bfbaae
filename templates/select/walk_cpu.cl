// Hands NAME_visit the entry of each step from `at` up to `end`, in loops that become vector code.

entry_t NAME_entry(const feed_t *feed, const launch_t *launch, bool staged, index_t position, bool *counts) {
  if (staged) return from_stored(launch, feed->candidates[position], position);
  const place_t place = feed_place(feed, launch, position);
  return packet_entry(launch, load_packet(seek(feed->src, place.src)), place.out, counts);
}

// Most elements lie outside the range. This tallies those of a round by their codes, and marks the rest.
uint NAME_mark(NAME_t *work, const feed_t *feed, const launch_t *launch, bool staged, index_t at,
               int count) {
  const code_t low = entry_code(work->low), high = entry_code(work->high);
  code_t beyond = LAST_CODE;
  uint marks = 0, seen = 0, under = 0, nans = 0;
#pragma clang loop vectorize(enable) vectorize_width(16) interleave_count(1) unroll(disable)
  for (int u = 0; u < count; ++u) {
    bool counts = true;
    const code_t code = entry_code(NAME_entry(feed, launch, staged, at + u, &counts));
    const bool below = !TAKES_K && code < low, outside = counts & (below | (code > high));
    marks |= (uint)(counts & !outside) << u;
    seen += outside;
    under += counts & below;
    nans += counts & is_nan_code(code);
    beyond = min(beyond, (counts & (code > high)) ? code : (code_t)LAST_CODE);
  }
  if (!TAKES_K) NAME_tally(work, (seen_t){seen, nans > 0}, under, beyond);
  return marks;
}

// Extremes need no tally, and so no codes.
uint NAME_mark_extremes(const feed_t *feed, const launch_t *launch, entry_t high, index_t at, int count) {
  const element_t bound = upper_bound(feed, launch, high, at, at + count - 1);
  uint marks = 0;
#pragma clang loop vectorize(enable) vectorize_width(8) interleave_count(4) unroll(disable)
  for (int u = 0; u < count; ++u) {
    bool counts = true;
    const packet_t packet = load_packet(seek(feed->src, feed_place(feed, launch, at + u).src));
    const element_t element = packet_element(launch, packet, &counts);
    marks |= (counts & !is_after(element, bound)) ? 1U << u : 0;
  }
  return marks;
}

void NAME_skim(NAME_t *work, const feed_t *feed, const launch_t *launch, bool staged, index_t at,
               index_t end) {
  for (; at < end; at += 32) {
    const int count = min(end - at, (index_t)32);
    uint marks = TAKES_K && !staged ? NAME_mark_extremes(feed, launch, work->high, at, count)
                                    : NAME_mark(work, feed, launch, staged, at, count);
    for (; marks != 0; marks &= marks - 1) {
      const index_t step = at + 31 - clz(marks & -marks);
      bool counts = true;
      NAME_visit(work, NAME_entry(feed, launch, staged, step, &counts), true, step);
    }
  }
}

void NAME_walk_one(NAME_t *work, const feed_t *feed, const launch_t *launch, bool staged, index_t at,
                   index_t end) {
  if (NAME_SKIMS) {
    NAME_skim(work, feed, launch, staged, at, end);
  } else {
    for (; at < end; ++at) {
      bool counts = true;
      const entry_t e = NAME_entry(feed, launch, staged, NAME_position(work, at), &counts);
      NAME_visit(work, e, counts, at);
    }
  }
}

void NAME_walk(NAME_t *work, const feed_t *feed, const launch_t *launch, index_t at, index_t end) {
  if (HAS_STAGES && feed->candidates) {
    NAME_walk_one(work, feed, launch, true, at, end);
    return;
  }
  NAME_walk_one(work, feed, launch, false, at, end);
}
