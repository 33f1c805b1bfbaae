// The wanted entry is now the last in the range, or the range is one value.
void finish_job(sink_t sink, const launch_t *launch, index_t first, index_t job, seat_t seat,
                entry_t beyond, local scratch_t *scratch) {
  const uint id = get_local_id(0), pooled = scratch->teams[seat.team].pooled;
  const entry_t high = scratch->teams[seat.team].high;
  ends_t ends = {beyond, first_entry()};
#pragma unroll 4
  for (uint i = seat.lane; i < pooled; i += team_lanes(launch)) {
    const entry_t e = scratch->pool[seat.team * launch->pitch + i];
    ends = join_ends(ends, (ends_t){e > high ? e : last_entry(), e > high ? first_entry() : e});
  }
  ends = fold_ends(ends, seat, launch, scratch);
  if (id < launch->teams && first + id < launch->outputs) {
    local team_t *team = scratch->teams + id;
    const entry_t found = team->low == team->high ? team->low : ends.most;
    const bool tied = team->rank + 1 < team->below + team->inside;
    emit_quantile(sink, launch, first + id, job, (seen_t){team->total, team->nan != 0},
                  job_aim(launch, job, team->total).part, found, tied ? found : ends.least);
  }
}
