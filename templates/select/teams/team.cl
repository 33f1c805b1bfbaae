// A team looks for the entry of one rank. It knows a range that holds that entry, and each pass
// counts the range's entries in equal bins, and narrows the range to one bin. Passes read the team's
// pool in local memory as soon as that holds the whole range. Where the pool cannot hold all the
// elements, it first takes a sample of them, which suggests a range.

#define DONE 0
#define IN_POOL 1
#define IN_FEED 2
#define IN_SAMPLE_LOW 3
#define IN_SAMPLE_HIGH 4

typedef struct {
  entry_t least, most;
} ends_t;

typedef struct {
  entry_t floor;      // earlier jobs have taken the entries below it
  entry_t low, high;  // the range
  ends_t sample;
  entry_t bound;  // the lower end of the range that the sample suggests
  index_t rank, high_rank;
  index_t below, inside;  // the entries before the range, and within it
  index_t count;          // of the feed
  index_t given;          // the rank among candidates, or -1 for the source
  index_t total;          // of the output's elements that count
  count_t seen, under;    // by the last pass
  uint nan, pooled;
  int mode, shift;
} team_t;

typedef union {
  count_t bins[GROUP_SIZE * LANE_BINS];
  ends_t ends[GROUP_SIZE];
} lane_work_t;

// A part is up to 16 lanes of one team.
typedef struct {
  entry_t pool[POOL_ENTRIES];
  lane_work_t of_lanes;
  team_t teams[MOST_TEAMS];
  index_t lane_counts[GROUP_SIZE];
  count_t part_counts[MOST_PARTS];
  uint busy;
} scratch_t;

uint part_lanes(const launch_t *launch) { return min(team_lanes(launch), 16U); }

// How many entries the job takes, if it takes the first few.
index_t job_size(const launch_t *launch, index_t job) {
  return min(launch->chunk, launch->values - job * launch->chunk);
}

ends_t no_ends(void) { return (ends_t){last_entry(), first_entry()}; }

ends_t join_ends(ends_t a, ends_t b) {
  return (ends_t){entry_min(a.least, b.least), entry_max(a.most, b.most)};
}

// The whole group calls. Work-item i gets the ends of team i.
ends_t fold_ends(ends_t mine, seat_t seat, const launch_t *launch, local scratch_t *scratch) {
  const uint id = get_local_id(0), lanes = team_lanes(launch), part = part_lanes(launch);
  scratch->of_lanes.ends[seat.team * lanes + seat.lane] = mine;
  group_meets();
  ends_t ends = no_ends();
  if (id < GROUP_SIZE / part) {
    for (uint i = 0; i < part; ++i)  // neighbours start in different banks
      ends = join_ends(ends, scratch->of_lanes.ends[id * part + ((i + id) & (part - 1))]);
    scratch->of_lanes.ends[id * part] = ends;
  }
  group_meets();
  ends = no_ends();
  for (uint i = 0; id < launch->teams && i < lanes; i += part)
    ends = join_ends(ends, scratch->of_lanes.ends[id * lanes + i]);
  return ends;
}

void add_seen(local team_t *team, seen_t seen) {
  if (seen.count > 0) add_to_count(&team->seen, seen.count);
  if (seen.nan) atomic_or(&team->nan, 1);
}

// Filling the pool, with all the entries or with a sample.

typedef struct {
  local entry_t *pool;
  entry_t floor;
  index_t count, steps;
  int sample_bits;
  ends_t ends;
  seen_t seen;
} fill_t;

#define fill_IS_LONG 1
#define fill_SKIMS 0
index_t fill_position(const fill_t *work, index_t step) { return step; }

void fill_visit(fill_t *work, entry_t e, bool counts, index_t step) {
  if (TAKES_K) counts &= at_most(work->floor, e);
  see(&work->seen, e, counts);
  work->ends = join_ends(work->ends, (ends_t){entry_if(counts, e), counts ? e : first_entry()});
  if (GROUP_SIZE == 1 || step < work->steps) work->pool[step] = entry_if(counts, e);
}

#define sample_IS_LONG 0
#define sample_SKIMS 0
typedef fill_t sample_t;
void sample_visit(fill_t *work, entry_t e, bool counts, index_t step) { fill_visit(work, e, counts, step); }

// A sample takes one element from each of its equal strata, at a place that no pattern foresees.
index_t sample_position(const fill_t *work, index_t step) {
  uint hash = (uint)step * 0x9e3779b1U + 0x7f4a7c15U;
  hash = (hash ^ hash >> 15) * 0x85ebca6bU;
  hash ^= hash >> 13;
  const uint fraction = (uint)step << (32 - work->sample_bits) | hash >> work->sample_bits;
  return mul_hi((uindex_t)fraction << (INDEX_BITS - 32), (uindex_t)work->count);
}

// A pass over the feed. It also pools the range's entries, or for extremes all up to the range's end.

typedef struct {
  local team_t *team;
  local entry_t *pool;
  local count_t *bins;
  entry_t floor, low, high;
  entry_t beyond;  // the least entry after the range
  uint capacity;
  int shift;
  index_t under;
  index_t equal;  // the entries of a range of one value, which need neither bins nor a pool
  seen_t seen;
} sift_t;

#define sift_IS_LONG 1
#define sift_SKIMS 1
index_t sift_position(const sift_t *work, index_t step) { return step; }

// Takes in elements outside the range that were not visited.
void sift_tally(sift_t *work, seen_t seen, uint under, code_t beyond) {
  join_seen(&work->seen, seen);
  work->under += under;
  work->beyond = entry_min(work->beyond, entry_of(beyond, 0));
}

void sift_visit(sift_t *work, entry_t e, bool counts, index_t step) {
  const bool within = at_most(e, work->high), under = !at_most(work->low, e);
  if (TAKES_K) {
    if (!(counts & within) || !at_most(work->floor, e)) return;
    work->under += under;
  } else {
    see(&work->seen, e, counts);
    work->under += counts & under;
    work->beyond = entry_min(work->beyond, entry_if(counts & !within, e));
    if (!counts | under | !within) return;
    if (work->low == work->high) {
      ++work->equal;
      return;
    }
  }
  if (!under) add_to_count(work->bins + entry_digit(entry_minus(e, work->low), work->shift), 1);
  const uint slot = add_to_word(&work->team->pooled, 1);
  if (slot < work->capacity) work->pool[slot] = e;
}
