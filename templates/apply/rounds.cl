// A work-item takes its share of an output's positions in rounds of FULL_UNROLL. It keeps the last round
// in registers while its team folds, so a share of one round is read only once. It then reads the earlier
// rounds again from the last to the first, since the later ones are the more likely to be in a cache.

void hold_round(const share_t *share, const launch_t *launch, index_t at, bool again, held_t held[FULL_UNROLL]) {
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    const index_t position = at + u * launch->local_acc;
    if (position < share->end) held[u] = hold(share, share_spot(share, launch, position), again);
  }
  issue_loads();
}

#define TILE_POSITIONS (TILE * STATES / VECT_SIZE)

// A tile that the share does not fill is folded one element at a time.
void fold_round(const share_t *share, const launch_t *launch, index_t at, const held_t held[FULL_UNROLL],
                state_t states[STATES]) {
#pragma unroll
  for (int first = 0; first < FULL_UNROLL; first += TILE_POSITIONS) {
    item_t x[STATES][TILE];
    long index[TILE];
    int valid = 0;
#pragma unroll
    for (int t = 0; t < TILE_POSITIONS; ++t) {
      const int u = first + t < FULL_UNROLL ? first + t : first;
      const index_t position = at + u * launch->local_acc;
      const place_t place = share_spot(share, launch, position).place;
      valid += (first + t < FULL_UNROLL) & (position < share->end);
      item_t vector[VECT_SIZE];
      unpack(held[u], vector);
#pragma unroll
      for (int v = 0; v < VECT_SIZE; ++v) {
        x[v % STATES][t + v / STATES] = vector[v];
        index[t + v / STATES] = advance(launch, place, v / STATES).out;
      }
    }
    if (valid == TILE_POSITIONS) {
#pragma unroll
      for (int s = 0; s < STATES; ++s) states[s] = op_absorb(states[s], x[s], index, launch->params);
      continue;
    }
#pragma unroll
    for (int t = 0; t < TILE_POSITIONS - 1; ++t) {
      if (t >= valid) break;
#pragma unroll
      for (int s = 0; s < STATES; ++s) states[s] = fold_item(states[s], x[s][t], index[t], launch->params);
    }
  }
}

void apply_round(const share_t *share, sink_t sink, const launch_t *launch, index_t at,
                 const held_t held[FULL_UNROLL], const summary_t summaries[STATES]) {
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    const index_t position = at + u * launch->local_acc;
    if (position >= share->end) break;
    const spot_t spot = share_spot(share, launch, position);
    item_t x[VECT_SIZE];
    result_t results[VECT_SIZE];
    unpack(completed(held[u], share, spot), x);
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) {
      const long index = advance(launch, spot.place, v / STATES).out;
      results[v] = op_apply(x[v], index, summaries[v % STATES], launch->params);
    }
    store_results(share, sink, launch, spot, results);
  }
}

void apply_block(source_t src, sink_t sink, const launch_t *launch, index_t block, local scratch_t *scratch) {
  const share_t share = find_share(src, launch, block);
  const index_t round = FULL_UNROLL * launch->local_acc;
  held_t held[FULL_UNROLL];
  summary_t summaries[STATES];
  if (FOLDED_BEFORE) {
    // The groups that start first take the end, which the launch before read last.
    const index_t first = (get_num_groups(1) - 1 - get_group_id(1)) * launch->split_positions;
    load_summaries(&share, sink, launch, summaries);
    for (index_t at = first + share.lane; at < min(first + launch->split_positions, share.end); at += round) {
      hold_round(&share, launch, at, false, held);
      apply_round(&share, sink, launch, at, held, summaries);
    }
    if (get_group_id(1) == 0) apply_edge(&share, sink, launch, summaries);
    return;
  }
  state_t states[STATES];
#pragma unroll
  for (int s = 0; s < STATES; ++s) states[s] = op_identity();
  index_t at = share.lane;
#pragma unroll 1
  for (;; at += round) {
    hold_round(&share, launch, at, false, held);
    if (at < round) fold_edge(&share, launch, states);  // while those loads are in flight
    fold_round(&share, launch, at, held, states);
    if (at + round >= share.end) break;
  }
  meet(&share, sink, launch, states, summaries, scratch);
  apply_edge(&share, sink, launch, summaries);
#pragma unroll 1
  for (;; at -= round) {
    apply_round(&share, sink, launch, at, held, summaries);
    if (at < round) break;
    hold_round(&share, launch, at - round, true, held);
  }
}
