// What one work-item decides for a team, between the passes.

void set_range(local team_t *team, entry_t low, entry_t high, index_t below, index_t inside) {
  team->low = low;
  team->high = high;
  team->below = below;
  team->inside = inside;
}

// Sets the rank, once a pass has seen the whole feed. Returns false if the result is known.
bool aim_at_result(local team_t *team, const launch_t *launch, index_t job) {
  if (TAKES_K) {
    team->rank = job_size(launch, job) - 1;
    return true;
  } else {
    if (team->given < 0) team->total = count_of(team->seen);
    team->rank = team->given < 0 ? job_aim(launch, job, team->total).rank : team->given;
    return team->total > 0 && team->nan == 0;
  }
}

// A rank outside the sample leaves that end of the range open.
void aim_at_sample(local team_t *team, int mode, index_t rank) {
  team->mode = mode;
  team->rank = rank;
  set_range(team, team->sample.least, team->sample.most, 0, count_of(team->seen));
  if (rank < 0) set_range(team, team->floor, team->floor, 0, 0);
  if (rank >= count_of(team->seen)) set_range(team, top_entry(), top_entry(), 0, 0);
}

// The sample's entries before the wanted one are a binomial count. By Bernstein's inequality it
// seldom strays from its mean by more than the margin.
void aim_around(local team_t *team, const launch_t *launch, index_t job) {
  float fraction = (float)team->given / team->count, size = count_of(team->seen);
  if (TAKES_K) {
    fraction = fmin((float)job_size(launch, job) / team->count, 1.0f);
    size = team->pooled;
  } else if (team->given < 0) {
    fraction = job_fraction(launch, job);
  }
  const float mean = fraction * size;
  const float margin = DEVIATIONS * (sqrt(mean * (1 - fraction)) + DEVIATIONS / 3);
  team->high_rank = mean + margin;
  aim_at_sample(team, IN_SAMPLE_LOW, TAKES_K ? -1 : (index_t)floor(mean - margin));
}

// Goes on to the next mode wherever the range is narrow enough, and readies the next pass.
void move_on(local team_t *team, const launch_t *launch, local scratch_t *scratch) {
  if (team->mode == IN_SAMPLE_LOW && (team->inside <= launch->slack || at_most(team->high, team->low))) {
    team->bound = team->low;
    aim_at_sample(team, IN_SAMPLE_HIGH, team->high_rank);
  }
  if (team->mode == IN_SAMPLE_HIGH && (team->inside <= launch->slack || at_most(team->high, team->low))) {
    team->low = team->bound;
    team->mode = FINISHES ? IN_FEED : DONE;
  }
  const index_t enough = TAKES_K ? launch->sorted : team->rank + 1;
  if (team->mode == IN_POOL && (team->below + team->inside <= enough || at_most(team->high, team->low)))
    team->mode = DONE;
  if (team->mode == IN_FEED) {
    team->seen = team->under = no_count();
    team->pooled = 0;
  }
  team->shift = max(entry_width(entry_minus(team->high, team->low)) - (int)launch->bin_bits, 0);
  if (team->mode != DONE) atomic_or(&scratch->busy, 1);
}

void start_team(local team_t *team, ends_t ends, const launch_t *launch, index_t job) {
  team->sample = ends;
  if (!FINISHES || team->count > launch->capacity) {
    aim_around(team, launch, job);
    return;
  }
  set_range(team, ends.least, ends.most, 0, count_of(team->seen));
  team->mode = aim_at_result(team, launch, job) ? IN_POOL : DONE;
}

// Narrows the range to the bin that holds the rank, by way of its part and its lane.
void narrow(local team_t *team, uint number, const launch_t *launch, local scratch_t *scratch) {
  const uint lanes = team_lanes(launch), part = part_lanes(launch);
  index_t left = team->rank - team->below;
  uint at = number * lanes / part;
  for (; left >= count_of(scratch->part_counts[at]); ++at) left -= count_of(scratch->part_counts[at]);
  for (at *= part; left >= scratch->lane_counts[at]; ++at) left -= scratch->lane_counts[at];
  local count_t *bins = scratch->of_lanes.bins;
  for (at *= LANE_BINS; left >= count_of(bins[at]); ++at) left -= count_of(bins[at]);
  const entry_t low = entry_plus(team->low, digit_entry(at - number * lanes * LANE_BINS, team->shift));
  const entry_t span = entry_min(entry_minus(team->high, low), entry_before(digit_entry(1, team->shift)));
  set_range(team, low, entry_plus(low, span), team->rank - left, count_of(bins[at]));
}

// After a pass over the feed, whose range may have missed. Returns whether to narrow the range.
bool judge_feed(local team_t *team, uint number, const launch_t *launch, index_t job,
                local scratch_t *scratch) {
  const uint parts = team_lanes(launch) / part_lanes(launch);
  index_t inside = 0;
  for (uint i = 0; i < parts; ++i) inside += count_of(scratch->part_counts[number * parts + i]);
  team->below = count_of(team->under);
  team->inside = inside;
  const bool fits = (TAKES_K ? team->below + inside : inside) <= launch->capacity;
  team->pooled = fits ? team->pooled : 0;
  if (!aim_at_result(team, launch, job)) {
    team->mode = DONE;
  } else if (team->rank < team->below) {
    set_range(team, team->floor, entry_before(team->low), 0, 0);
  } else if (team->rank >= team->below + inside) {
    if (at_most(top_entry(), team->high)) team->mode = DONE;  // there are too few entries
    else set_range(team, entry_after(team->high), top_entry(), 0, 0);
  } else {
    // A range of one value needs no pool, since the pass has also found the next value.
    team->mode = fits ? IN_POOL : (at_most(team->high, team->low) && !TAKES_K ? DONE : IN_FEED);
    return true;
  }
  return false;
}

void judge_pass(local team_t *team, uint number, const launch_t *launch, index_t job,
                local scratch_t *scratch) {
  if (team->mode == DONE) return;
  if (team->mode != IN_FEED || judge_feed(team, number, launch, job, scratch))
    narrow(team, number, launch, scratch);
  const bool tied = at_most(team->high, team->low) && team->rank + 1 < team->below + team->inside;
  if (team->mode == IN_FEED && tied) team->mode = DONE;
  move_on(team, launch, scratch);
}
