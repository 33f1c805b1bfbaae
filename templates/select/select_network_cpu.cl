typedef char scratch_t;

void select_lanes(source_t src, sink_t sink, const launch_t *launch, index_t first, int width) {
  entry_t e[NETWORK_SIZE * LANES];
  seen_t seen[LANES];
  for (int lane = 0; lane < LANES; ++lane) {
    const feed_t feed = source_feed(src, launch, 0, first + min(lane, width - 1));
    seen_t own = {0, false};
    for (int i = 0; i < launch->positions; ++i) {
      const place_t place = feed_place(&feed, launch, i);
      bool counts = true;
      const entry_t one = packet_entry(launch, load_packet(seek(src, place.src)), place.out, &counts);
      see(&own, one, counts);
      e[i * LANES + lane] = entry_if(counts, one);
    }
    seen[lane] = own;
  }
  sort_lanes(e, launch->positions);
  for (int lane = 0; lane < width; ++lane) emit_sorted(sink, launch, first + lane, e + lane, seen[lane]);
}

void select_blocks(source_t src, sink_t sink, const launch_t *launch, lists_t lists,
                   local scratch_t *scratch) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block * launch->block_outputs;
    const index_t end = first + min(launch->block_outputs, launch->outputs - first);
    for (index_t output = first; output < end; output += LANES)
      select_lanes(src, sink, launch, output, min(end - output, (index_t)LANES));
  }
}
