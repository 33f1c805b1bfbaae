// Starts a stage's record with the range that the sample suggests.
void finish_job(sink_t sink, const launch_t *launch, index_t first, index_t job, seat_t seat,
                entry_t beyond, local scratch_t *scratch) {
  const uint id = get_local_id(0);
  if (id >= launch->teams || first + id >= launch->outputs) return;
  const entry_t low = scratch->teams[id].low, high = scratch->teams[id].high;
  global stage_record_t *record = stage_record(sink, launch, launch->stage, first + id);
  record->low_code = entry_code(low);
  record->low_tag = entry_tag(low);
  record->high_code = entry_code(high);
  record->high_tag = entry_tag(high);
  record->start = launch->candidates_start + (long)(first + id) * launch->candidates;
  record->capacity = launch->candidates;
  record->seen = record->below = record->kept = no_count();
  record->nan = 0;
  record->open = TAKES_K && entry_code(high) == LAST_CODE && entry_tag(high) >= ~(uindex_t)1;
}
