typedef char scratch_t;

void select_output(source_t src, sink_t sink, const launch_t *launch, index_t output) {
  const feed_t feed = source_feed(src, launch, 0, output);
  place_t places[NETWORK_SIZE];
  packet_t packets[NETWORK_SIZE];
#pragma unroll
  for (int i = 0; i < NETWORK_SIZE; ++i) {
    places[i] = feed_place(&feed, launch, min((index_t)i, launch->positions - 1));
    packets[i] = load_packet(seek(feed.src, places[i].src));
  }
  issue_loads();
  entry_t e[NETWORK_SIZE];
  seen_t seen = {0, false};
#pragma unroll
  for (int i = 0; i < NETWORK_SIZE; ++i) {
    bool counts = i < launch->positions;
    e[i] = packet_entry(launch, packets[i], places[i].out, &counts);
    see(&seen, e[i], counts);
    e[i] = entry_if(counts, e[i]);
  }
  sort_entries(e);
  emit_sorted(sink, launch, output, e, seen);
}

void select_blocks(source_t src, sink_t sink, const launch_t *launch, lists_t lists,
                   local scratch_t *scratch) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t output = block * GROUP_SIZE + get_local_id(0);
    if (output < launch->outputs) select_output(src, sink, launch, output);
  }
}
