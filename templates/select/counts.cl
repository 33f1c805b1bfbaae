// Counts that work-items add to. A 64-bit count is two words, since not every device has atomics of
// that size.

typedef struct {
  uint words[INDEX_BITS / 32];
} count_t;

count_t no_count(void) { return (count_t){{0}}; }

index_t count_of(count_t count) {
  if (INDEX_BITS == 32) return count.words[0];
  return (ulong)count.words[INDEX_BITS / 32 - 1] << 32 | count.words[0];
}

uint add_to_word(local uint *word, uint amount) {
  if (GROUP_SIZE == 1) return (*word += amount) - amount;
  return atomic_add(word, amount);
}

uint carry_of(uint before, uindex_t amount) {
  return ((ulong)amount >> 32) + (before + (uint)amount < before);
}

void add_to_count(local count_t *count, uindex_t amount) {
  const uint before = add_to_word(count->words, amount);
  if (INDEX_BITS == 64 && carry_of(before, amount) > 0)
    add_to_word(count->words + 1, carry_of(before, amount));
}

// Returns the low word of the count before.
uint add_to_global_count(global count_t *count, uindex_t amount) {
  const uint before = atomic_add(count->words, (uint)amount);
  if (INDEX_BITS == 64 && carry_of(before, amount) > 0)
    atomic_add(count->words + 1, carry_of(before, amount));
  return before;
}

// A group's work-items form teams of `lanes`, and each team takes one output. Where outputs lie side
// by side in memory, neighbouring work-items sit in different teams.
typedef struct {
  uint team, lane;
} seat_t;

uint team_lanes(const launch_t *launch) { return GROUP_SIZE == 1 ? 1 : launch->lanes; }

seat_t seat_along(const launch_t *launch) {
  const uint id = get_local_id(0);
  return (seat_t){id / team_lanes(launch), id % team_lanes(launch)};
}

seat_t my_seat(const launch_t *launch) {
  const uint id = get_local_id(0), teams = launch->teams;
  return launch->across ? (seat_t){id % teams, id / teams} : seat_along(launch);
}
