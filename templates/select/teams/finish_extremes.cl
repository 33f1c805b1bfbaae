// The pool now holds the job's entries, and up to the range's end only a few more. They move to the
// front, and are sorted there.

// A round writes only where it has already read.
uint move_to_front(local team_t *team, local entry_t *pool, uint lane, const launch_t *launch) {
  const uint lanes = team_lanes(launch), pooled = team->pooled;
  const entry_t high = team->high;
  group_meets();
  if (lane == 0) team->pooled = 0;
  for (uint first = 0; first < (GROUP_SIZE == 1 ? pooled : launch->capacity); first += 8 * lanes) {
    entry_t held[8];
#pragma unroll
    for (int u = 0; u < 8; ++u) {
      const uint i = first + lane + u * lanes;
      held[u] = i < pooled ? pool[i] : last_entry();
    }
    group_meets();
#pragma unroll
    for (int u = 0; u < 8; ++u)
      if (at_most(held[u], high)) pool[add_to_word(&team->pooled, 1)] = held[u];
  }
  group_meets();
  return team->pooled;
}

// A bitonic sort, whose first step of each merge pairs the entries from the two ends inwards.
void sort_front(local entry_t *pool, uint lane, const launch_t *launch) {
  for (uint size = 1, gap = 1; size < launch->sorted;) {
    for (uint pair = lane; pair < launch->sorted / 2; pair += team_lanes(launch)) {
      const uint i = 2 * pair - (pair & (gap - 1)), j = gap == size ? i ^ (2 * gap - 1) : i + gap;
      const entry_t a = pool[i], b = pool[j];
      pool[i] = entry_min(a, b);
      pool[j] = entry_max(a, b);
    }
    size = gap == 1 ? 2 * size : size;
    gap = gap == 1 ? size : gap / 2;
    group_meets();
  }
}

void finish_job(sink_t sink, const launch_t *launch, index_t first, index_t job, seat_t reading,
                entry_t beyond, local scratch_t *scratch) {
  const seat_t seat = seat_along(launch);
  local team_t *team = scratch->teams + seat.team;
  local entry_t *pool = scratch->pool + seat.team * launch->pitch;
  const uint kept = move_to_front(team, pool, seat.lane, launch), size = job_size(launch, job);
  for (uint i = kept + seat.lane; i < launch->sorted; i += team_lanes(launch)) pool[i] = last_entry();
  group_meets();
  sort_front(pool, seat.lane, launch);
  for (uint i = seat.lane; i < size && first + seat.team < launch->outputs; i += team_lanes(launch))
    emit_extreme(sink, launch, first + seat.team, job * launch->chunk + i, pool[i]);
  if (seat.lane == 0) team->floor = entry_after(entry_min(pool[size - 1], entry_before(top_entry())));
}
