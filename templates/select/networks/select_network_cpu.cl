typedef char scratch_t;

void select_lanes(source_t src, sink_t sink, const launch_t *launch, index_t first, int width) {
  entry_t e[NETWORK_SIZE * LANES];
  offset_t starts[LANES];
  int counts[LANES] = {0};
  uint nans[LANES] = {0};
  for (int lane = 0; lane < LANES; ++lane)
    starts[lane] = locate_output(launch, first + min(lane, width - 1)).src;
  const feed_t feed = {src};
  // Copying elements one by one is quicker than gathering a vector of them.
  for (int at = 0; at < launch->positions; at += 32) {
    const int rows = min(launch->positions - at, (index_t)32);
    packet_t packets[32 * LANES];
    for (int i = 0; i < rows; ++i) {
      const source_t row = seek(src, feed_place(&feed, launch, at + i).src);
#pragma unroll
      for (int lane = 0; lane < LANES; ++lane) packets[i * LANES + lane] = load_packet(seek(row, starts[lane]));
    }
    for (int i = 0; i < rows; ++i) {
      const index_t index = feed_place(&feed, launch, at + i).out;
#pragma clang loop vectorize(enable) vectorize_width(16) unroll(disable)
      for (int lane = 0; lane < LANES; ++lane) {
        bool stays = true;
        const entry_t one = packet_entry(launch, packets[i * LANES + lane], index, &stays);
        counts[lane] += stays;
        nans[lane] |= stays & is_nan_code(entry_code(one));
        e[(at + i) * LANES + lane] = entry_if(stays, one);
      }
    }
  }
  sort_lanes(e, launch->positions);
  for (int lane = 0; lane < width; ++lane)
    emit_sorted(sink, launch, first + lane, e + lane, (seen_t){counts[lane], nans[lane]});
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
