// Hands NAME_visit the entry of each step from `at` up to `end` that this lane takes.

void NAME_walk_candidates(NAME_t *work, const feed_t *feed, const launch_t *launch, index_t at,
                          index_t end) {
  const index_t lanes = team_lanes(launch);
  for (; at < end; at += TAIL_UNROLL * lanes) {
    stored_t stored[TAIL_UNROLL];
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u)
      stored[u] = feed->candidates[NAME_position(work, min(at + u * lanes, end - 1))];
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u) {
      const index_t step = at + u * lanes;
      NAME_visit(work, from_stored(launch, stored[u], NAME_position(work, step)), step < end, step);
    }
  }
}

// Only the last round of a walk is not `whole`.
void NAME_round(NAME_t *work, const feed_t *feed, const launch_t *launch, index_t at, index_t end,
                bool whole) {
  const index_t lanes = team_lanes(launch);
  place_t places[FULL_UNROLL];
  packet_t packets[FULL_UNROLL];
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    if (!whole && u == TAIL_UNROLL) break;
    const index_t step = whole ? at + u * lanes : min(at + u * lanes, end - 1);
    places[u] = feed_place(feed, launch, NAME_position(work, step));
    packets[u] = load_packet(seek(feed->src, places[u].src));
  }
  issue_loads();
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    if (!whole && u == TAIL_UNROLL) break;
    bool counts = whole || at + u * lanes < end;
    const entry_t e = packet_entry(launch, packets[u], places[u].out, &counts);
    NAME_visit(work, e, counts, at + u * lanes);
  }
}

// Most elements lie outside the range. A whole round tallies those with no branch, and marks the rest,
// which it then reads again. If it marks most of them, it does nothing and returns false.
bool NAME_skim(NAME_t *work, const feed_t *feed, const launch_t *launch, index_t at) {
  const index_t lanes = team_lanes(launch);
  packet_t packets[FULL_UNROLL];
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u)
    packets[u] = load_packet(seek(feed->src, feed_place(feed, launch, at + u * lanes).src));
  issue_loads();
  const element_t low = bound_of(entry_code(work->low));
  const element_t high = upper_bound(feed, launch, work->high, at, at + (FULL_UNROLL - 1) * lanes);
  element_t beyond = HIGHEST_ELEMENT;
  uint marks = 0, seen = 0, under = 0;
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    bool counts = true;
    const element_t element = packet_element(launch, packets[u], &counts);
    const bool before = !TAKES_K && element < low, after = is_after(element, high);
    if (counts & !before & !after) marks |= 1U << u;
    if (counts & before) ++under;
    if (counts & after & (element < beyond)) beyond = element;
    seen += counts;
  }
  if (!TAKES_K && 4 * popcount(marks) > 3 * FULL_UNROLL) return false;
  seen -= popcount(marks);
  if (!TAKES_K) NAME_tally(work, (seen_t){seen, false}, under, seen > under ? code_of(beyond) : LAST_CODE);
  while (marks != 0) {
    const int u = 31 - clz(marks);
    marks ^= 1U << u;
    const place_t place = feed_place(feed, launch, at + u * lanes);
    bool counts = true;
    const entry_t e = packet_entry(launch, load_packet(seek(feed->src, place.src)), place.out, &counts);
    NAME_visit(work, e, true, at + u * lanes);
  }
  return true;
}

void NAME_walk(NAME_t *work, const feed_t *feed, const launch_t *launch, index_t at, index_t end) {
  const index_t lanes = team_lanes(launch);
  if (HAS_STAGES && feed->candidates) {
    NAME_walk_candidates(work, feed, launch, at, end);
    return;
  }
  if (NAME_IS_LONG) {
#pragma unroll 1
    for (; at + (FULL_UNROLL - 1) * lanes < end; at += FULL_UNROLL * lanes) {
      if (NAME_SKIMS) {
        if (!NAME_skim(work, feed, launch, at)) break;
      } else {
        NAME_round(work, feed, launch, at, end, true);
      }
    }
  }
#pragma unroll 1
  for (; at < end; at += TAIL_UNROLL * lanes) NAME_round(work, feed, launch, at, end, false);
}
