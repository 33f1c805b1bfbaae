// A job is one quantile, or one chunk of the extremes.
void select_blocks(source_t src, sink_t sink, const launch_t *launch, lists_t lists,
                   local scratch_t *scratch) {
  const seat_t seat = my_seat(launch);
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block * launch->block_outputs;
    const index_t end = first + min(launch->block_outputs, launch->outputs - first);
    for (index_t output = first, job = 0; output < end;) {
      const feed_t feed = open_feed(src, sink, launch, lists, output + seat.team);
      const entry_t beyond = find_rank(&feed, seat, launch, job, scratch);
      finish_job(sink, launch, output, job, seat, beyond, scratch);
      group_meets();
      job = job + 1 < launch->jobs ? job + 1 : 0;
      output += job == 0 ? launch->teams : 0;
    }
  }
}
