// Rows: the fastest axis is reduced. A team of local_acc neighbouring work-items shares an output,
// with the teams of other groups if rows are few.

typedef struct {
  uint slots[GROUP_SIZE / SUBGROUP_SIZE * STATE_WORDS];
  uint words[GROUP_SIZE];
} scratch_t;

place_t locate_vector(const launch_t *launch, offset_t start, index_t position) {
  const place_t place = locate_reduced(launch, start, position);
  return advance(launch, place, head_length(launch, REDUCED_RANK > 1 ? place.src : start));
}

state_t fold_packet(state_t state, packet_t packet, const launch_t *launch, place_t place) {
  item_t x[TILE];
  long index[TILE];
  decode_packet(packet, x);
#pragma unroll
  for (int v = 0; v < TILE; ++v) index[v] = advance(launch, place, v).out;
  return op_absorb(state, x, index, launch->params);
}

// Folds up to EDGE_UNROLL elements of a run's edge, from its `first` on.
#define EDGE_UNROLL ((VECT_SIZE + 3) / 4)
state_t fold_edge(source_t src, const launch_t *launch, place_t run, index_t first) {
  place_t places[EDGE_UNROLL];
  item_t x[EDGE_UNROLL];
#pragma unroll
  for (int e = 0; e < EDGE_UNROLL; ++e) {
    places[e] = advance(launch, run, edge_place(launch, run.src, min(first + e, launch->edge - 1)));
    x[e] = load_item(seek(src, places[e].src));
  }
  state_t state = item_state(x[0], places[0].out, launch->params);
#pragma unroll
  for (int e = 1; e < EDGE_UNROLL; ++e) {
    const state_t more = fold_item(state, x[e], places[e].out, launch->params);
    state = first + e < launch->edge ? more : state;
  }
  return state;
}

// Folds one lane's share of an output. The teams take rounds of FULL_UNROLL vectors a lane in turn,
// and one of them takes what is left.
state_t fold_share(source_t src, const launch_t *launch, offset_t start, index_t lane) {
  const params_t params = launch->params;
  const index_t lanes = launch->local_acc, round = FULL_UNROLL * lanes;
  state_t states[LEVELS];
  uint steps = 0;
  cascade_start(states, 1);
  index_t at = get_group_id(1) * round;
  for (; at <= launch->positions - round; at += get_num_groups(1) * round) {
    place_t places[FULL_UNROLL];
    packet_t packets[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u)
      places[u] = locate_vector(launch, start, at + lane + u * lanes);
    load_packets(src, places, FULL_UNROLL, packets);
    state_t state = LEVELS > 1 ? op_identity() : states[0];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) state = fold_packet(state, packets[u], launch, places[u]);
    states[0] = LEVELS > 1 ? op_combine(states[0], state, params) : state;
    cascade_carry(states, 1, ++steps, params);
  }
  for (at += lane; at < launch->positions; at += TAIL_UNROLL * lanes) {
    place_t places[TAIL_UNROLL];
    packet_t packets[TAIL_UNROLL];
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u)  // past the end, it reads the last vector again
      places[u] = locate_vector(launch, start, min(at + u * lanes, launch->positions - 1));
    load_packets(src, places, TAIL_UNROLL, packets);
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u) {
      if (at + u * lanes >= launch->positions) break;
      states[0] = fold_packet(states[0], packets[u], launch, places[u]);
    }
  }
  const index_t pieces = (launch->edge + EDGE_UNROLL - 1) / EDGE_UNROLL;
  const index_t all_pieces = REDUCED_RANK > 1 ? launch->runs * pieces : pieces;
  for (at = get_group_id(1) * lanes + lane; at < all_pieces; at += get_num_groups(1) * lanes) {
    const index_t run = REDUCED_RANK > 1 ? at / pieces : 0;
    const place_t place = locate_reduced(launch, start, run * launch->reduced[0].extent);
    states[0] = op_combine(states[0], fold_edge(src, launch, place, (at - run * pieces) * EDGE_UNROLL), params);
    cascade_carry(states, 1, ++steps, params);
  }
  cascade_finish(states, 1, steps, params);
  return states[0];
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const uint team_size = launch->local_acc, id = subgroup_id() * SUBGROUP_SIZE + lane_id();
  const uint team = id >> (31 - clz(team_size)), lane = id & (team_size - 1), subgroups = team_size / SUBGROUP_SIZE;
  state_t state = op_identity();
  if (team < count) state = fold_share(src, launch, locate_output(launch, first + team).src, lane);
  state = fold_lanes(state, min(team_size, (uint)SUBGROUP_SIZE), scratch->words, launch->params);
  if (!INDEPENDENT_SUBGROUPS || subgroups > 1) {
    state = fold_subgroups(state, lane / SUBGROUP_SIZE, max(subgroups, 1u), GROUP_SIZE,
                           scratch->slots + team * subgroups * STATE_WORDS, scratch->words,
                           launch->params);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 0 && team < count) deposit(sink, launch, first + team, state);
}
