// The splits take the feed's tiles in turn, so that in sorted data no split meets many candidates.
void keep_share(source_t src, sink_t sink, const launch_t *launch, index_t output, seat_t seat,
                local scratch_t *scratch) {
  const feed_t feed = open_feed(src, sink, launch, 0, output);
  global stage_record_t *record = stage_record(sink, launch, launch->stage, output);
  const uint room = HELD_ENTRIES / launch->teams;
  keep_t work = {scratch->keepers + seat.team, scratch->held + seat.team * room, record,
                 (global stored_t *)sink.workspace, entry_of(record->low_code, record->low_tag),
                 entry_of(record->high_code, record->high_tag), room, 0, {0, false}};
  for (long at = (long)get_group_id(1) * launch->tile; at < feed.count;
       at += (long)get_num_groups(1) * launch->tile)
    keep_walk(&work, &feed, launch, at + seat.lane, min(at + launch->tile, (long)feed.count));
  if (work.seen.count > 0) add_to_count(&work.keeper->seen, work.seen.count);
  if (work.below > 0) add_to_count(&work.keeper->below, work.below);
  if (work.seen.nan) atomic_or(&work.keeper->nan, 1);
}

void add_to_stage(global stage_record_t *record, local keeper_t *keeper, uint room) {
  keeper->held = min(keeper->held, room);
  if (count_of(keeper->seen) > 0) add_to_global_count(&record->seen, count_of(keeper->seen));
  if (count_of(keeper->below) > 0) add_to_global_count(&record->below, count_of(keeper->below));
  if (keeper->nan) atomic_or(&record->nan, 1);
  if (keeper->held > 0) keeper->start = add_to_global_count(&record->kept, keeper->held);
}

void store_held(sink_t sink, const launch_t *launch, index_t output, seat_t seat,
                local scratch_t *scratch) {
  const global stage_record_t *record = stage_record(sink, launch, launch->stage, output);
  global stored_t *candidates = (global stored_t *)sink.workspace + record->start;
  const keeper_t keeper = scratch->keepers[seat.team];
  const uint capacity = record->capacity, room = HELD_ENTRIES / launch->teams;
  const uint count = min(keeper.held, capacity - min(keeper.start, capacity));
  for (uint i = seat.lane; i < count; i += team_lanes(launch))
    candidates[keeper.start + i] = scratch->held[seat.team * room + i];
}

void select_blocks(source_t src, sink_t sink, const launch_t *launch, lists_t lists,
                   local scratch_t *scratch) {
  const uint id = get_local_id(0);
  const seat_t seat = my_seat(launch), along = seat_along(launch);
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block * launch->teams, count = min(launch->teams, launch->outputs - first);
    if (id < count) scratch->keepers[id] = (keeper_t){no_count(), no_count(), 0, 0, 0};
    group_meets();
    if (seat.team < count) keep_share(src, sink, launch, first + seat.team, seat, scratch);
    group_meets();
    if (id < count)
      add_to_stage(stage_record(sink, launch, launch->stage, first + id), scratch->keepers + id,
                   HELD_ENTRIES / launch->teams);
    group_meets();
    if (along.team < count) store_held(sink, launch, first + along.team, along, scratch);
    group_meets();
  }
}
