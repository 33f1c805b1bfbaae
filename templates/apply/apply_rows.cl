// Rows: the fastest axis is reduced. A team of local_acc neighbouring work-items shares an output.

#define STATES 1

typedef struct {
  uint slots[GROUP_SIZE / SUBGROUP_SIZE * STATE_WORDS];
  uint words[GROUP_SIZE];
} scratch_t;

typedef struct {
  source_t src;
  place_t start;
  index_t output, lane;
  index_t end, edges;  // its output's positions and edge elements; 0 if it has no output
} share_t;

spot_t share_spot(const share_t *share, const launch_t *launch, index_t position) {
  const spot_t spot = locate_spot(launch, share->start, position);
  return advance_spot(launch, spot, head_length(launch, REDUCED_RANK > 1 ? spot.place.src : share->start.src));
}

spot_t edge_spot(const share_t *share, const launch_t *launch, index_t i) {
  const index_t run = REDUCED_RANK > 1 ? i / launch->edge : 0;
  const spot_t spot = locate_spot(launch, share->start, run * launch->reduced[0].extent);
  return advance_spot(launch, spot, edge_place(launch, spot.place.src, i - run * launch->edge));
}

share_t find_share(source_t src, const launch_t *launch, index_t block) {
  const uint lanes = launch->local_acc, id = subgroup_id() * SUBGROUP_SIZE + lane_id();
  share_t share;
  share.src = src;
  share.output = block * launch->block_outputs + (id >> (31 - clz(lanes)));
  share.lane = id & (lanes - 1);
  const bool busy = share.output < launch->outputs;
  share.start = locate_output(launch, busy ? share.output : 0);
  share.end = busy ? launch->positions : 0;
  share.edges = busy && VECT_SIZE > 1 ? launch->runs * launch->edge : 0;
  return share;
}

void fold_edge(const share_t *share, const launch_t *launch, state_t states[STATES]) {
#pragma unroll 1
  for (index_t i = share->lane; i < share->edges; i += launch->local_acc) {
    const place_t place = edge_spot(share, launch, i).place;
    states[0] = fold_item(states[0], load_item(seek(share->src, place.src)), place.out, launch->params);
  }
}

void apply_edge(const share_t *share, sink_t sink, const launch_t *launch, const summary_t summaries[STATES]) {
#pragma unroll 1
  for (index_t i = share->lane; i < share->edges; i += launch->local_acc)
    apply_item(share->src, sink, launch, edge_spot(share, launch, i), summaries[0]);
}

void load_summaries(const share_t *share, sink_t sink, const launch_t *launch, summary_t summaries[STATES]) {
  summaries[0] = stored_summary(sink, launch, min(share->output, launch->outputs - 1));
}

// The whole group calls. All of a team take the state of its first lane, so that equal elements get
// equal results.
void meet(const share_t *share, sink_t sink, const launch_t *launch, const state_t states[STATES],
          summary_t summaries[STATES], local scratch_t *scratch) {
  const uint lanes = launch->local_acc, lane = share->lane, subgroups = lanes / SUBGROUP_SIZE;
  state_t state = fold_lanes(states[0], min(lanes, (uint)SUBGROUP_SIZE), scratch->words, launch->params);
  if (!INDEPENDENT_SUBGROUPS || subgroups <= 1) state = state_xor(state, lane % SUBGROUP_SIZE, scratch->words);
  if (!INDEPENDENT_SUBGROUPS || subgroups > 1) {
    local uint *slots = scratch->slots + (subgroup_id() - lane / SUBGROUP_SIZE) * STATE_WORDS;
    const state_t total = fold_subgroups(state, lane / SUBGROUP_SIZE, max(subgroups, 1u), GROUP_SIZE, slots,
                                         scratch->words, launch->params);
    if (lane == 0 && subgroups > 1) store_slot(slots, subgroups - 1, total);
    group_meets();
    state = subgroups > 1 ? load_slot(slots, subgroups - 1) : state;
  }
  summaries[0] = finish_output(sink, launch, share->output, state, lane == 0 && share->output < launch->outputs);
}
