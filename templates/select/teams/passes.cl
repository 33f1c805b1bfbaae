// The passes of all the teams in a group. Work-item i leads team i.

void fill_pool(const feed_t *feed, seat_t seat, const launch_t *launch, index_t job,
               local scratch_t *scratch) {
  const uint id = get_local_id(0);
  local team_t *team = scratch->teams + seat.team;
  const bool samples = !FINISHES || feed->count > launch->capacity;
  const index_t steps = samples && feed->count > 0 ? (index_t)1 << launch->sample_bits : feed->count;
  if (seat.lane == 0) {
    if (job == 0) team->floor = first_entry();
    team->count = max(feed->count, (index_t)1);
    team->given = feed->candidates ? feed->rank : -1;
    team->total = feed->seen.count;
    team->seen = no_count();
    team->nan = feed->seen.nan;
    team->pooled = steps;
  }
  if (id == 0) scratch->busy = 0;
  group_meets();
  fill_t work = {scratch->pool + seat.team * launch->pitch, team->floor, feed->count, steps,
                 (int)launch->sample_bits, no_ends(), {0, false}};
  if (FINISHES && !samples) {
    fill_walk(&work, feed, launch, seat.lane, steps);
  } else {
    sample_walk(&work, feed, launch, seat.lane, steps);
  }
  add_seen(team, work.seen);
  const ends_t ends = fold_ends(work.ends, seat, launch, scratch);
  if (id < launch->teams) {
    start_team(scratch->teams + id, ends, launch, job);
    move_on(scratch->teams + id, launch, scratch);
  }
  group_meets();
}

// Returns the least entry after the range that this lane has seen in the feed.
entry_t count_bins(const feed_t *feed, seat_t seat, const launch_t *launch, entry_t beyond,
                   local scratch_t *scratch) {
  local team_t *team = scratch->teams + seat.team;
  local entry_t *pool = scratch->pool + seat.team * launch->pitch;
  local count_t *bins = scratch->of_lanes.bins + seat.team * team_lanes(launch) * LANE_BINS;
  const entry_t low = team->low, span = entry_minus(team->high, low);
  const int shift = team->shift;
  if (team->mode == DONE) return beyond;
  if (FINISHES && team->mode == IN_FEED) {
    sift_t work = {team, pool, bins, team->floor, low, team->high, last_entry(),
                   (uint)launch->capacity, shift, 0, 0, {0, false}};
    sift_walk(&work, feed, launch, seat.lane, feed->count);
    add_seen(team, work.seen);
    if (work.under > 0) add_to_count(&team->under, work.under);
    if (work.equal > 0) add_to_count(bins, work.equal);
    return work.beyond;
  }
  const uint pooled = team->pooled;
#pragma unroll 4
  for (uint i = seat.lane; i < pooled; i += team_lanes(launch)) {
    const entry_t distance = entry_minus(pool[i], low);
    if (at_most(distance, span)) add_to_count(bins + entry_digit(distance, shift), 1);
  }
  return beyond;
}

// The whole group calls, and returns when every team is done.
entry_t find_rank(const feed_t *feed, seat_t seat, const launch_t *launch, index_t job,
                  local scratch_t *scratch) {
  const uint id = get_local_id(0);
  entry_t beyond = last_entry();
  fill_pool(feed, seat, launch, job, scratch);
  do {
    for (uint i = 0; i < LANE_BINS; ++i) scratch->of_lanes.bins[i * GROUP_SIZE + id] = no_count();
    if (id < MOST_PARTS) scratch->part_counts[id] = no_count();
    group_meets();
    if (id == 0) scratch->busy = 0;
    beyond = count_bins(feed, seat, launch, beyond, scratch);
    group_meets();
    index_t count = 0;
    for (uint i = 0; i < LANE_BINS; ++i)
      count += count_of(scratch->of_lanes.bins[id * LANE_BINS + (i + id / 4) % LANE_BINS]);
    scratch->lane_counts[id] = count;
    if (count > 0) add_to_count(scratch->part_counts + id / part_lanes(launch), count);
    group_meets();
    if (id < launch->teams) judge_pass(scratch->teams + id, id, launch, job, scratch);
    group_meets();
  } while (scratch->busy);
  return beyond;
}
