// Many groups share each output's feed. They count the entries below the bracket, and keep those
// within it: first in local memory, and then among the output's candidates.

typedef struct {
  count_t seen, below;
  uint nan, held;
  uint start;  // of the held entries among the candidates
} keeper_t;

typedef struct {
  stored_t held[HELD_ENTRIES];
  keeper_t keepers[MOST_TEAMS];
} scratch_t;

typedef struct {
  local keeper_t *keeper;
  local stored_t *held;
  global stage_record_t *record;
  global stored_t *workspace;
  entry_t low, high;
  uint room;
  index_t below;
  seen_t seen;
} keep_t;

#define keep_IS_LONG 1
#define keep_SKIMS 1
index_t keep_position(const keep_t *work, index_t step) { return step; }

// Takes in elements outside the bracket that were not visited.
void keep_tally(keep_t *work, seen_t seen, uint below, code_t beyond) {
  join_seen(&work->seen, seen);
  work->below += below;
}

void keep_visit(keep_t *work, entry_t e, bool counts, index_t step) {
  if (!TAKES_K) {
    const bool below = !at_most(work->low, e);
    see(&work->seen, e, counts);
    work->below += counts & below;
    counts &= !below;
  }
  if (!(counts & at_most(e, work->high))) return;
  const uint slot = add_to_word(&work->keeper->held, 1);
  if (slot < work->room) {
    work->held[slot] = to_stored(e);
    return;
  }
  const uint place = add_to_global_count(&work->record->kept, 1);
  if (place < work->record->capacity) work->workspace[work->record->start + place] = to_stored(e);
}
