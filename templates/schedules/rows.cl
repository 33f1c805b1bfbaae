// Rows: the fastest axis is reduced. A team of local_acc neighbouring work-items shares an output,
// with the teams of other groups if rows are few. Each run of the fastest axis is a body of aligned
// vectors, which are the nest's positions, and an edge of single elements before and after it.

typedef struct {
  uint slots[GROUP_SIZE / SUBGROUP_SIZE * STATE_WORDS];
  uint words[GROUP_SIZE];
} scratch_t;

// Elements from a place to the next aligned vector.
index_t head_length(const launch_t *launch, place_t place) {
  return -(launch->phase + lead_offset(place.src, launch->lead)) & (VECT_SIZE - 1);
}

void read_vector(source_t src, const launch_t *launch, offset_t start, index_t position,
                 item_t x[VECT_SIZE], long index[VECT_SIZE]) {
  place_t place = locate_reduced(launch, start, position);
  place = advance(launch, place, head_length(launch, place));
  load_vector(seek(src, place.src), x);
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) index[v] = advance(launch, place, v).out;
}

// Folds every `workers`-th vector and edge element of one output.
state_t fold_share(source_t src, const launch_t *launch, offset_t start, index_t worker,
                   index_t workers) {
  const params_t params = launch->params;
  state_t states[LEVELS];
  uint steps = 0;
  cascade_start(states, 1);
  index_t at = worker;
  for (; at + (FULL_UNROLL - 1) * workers < launch->positions; at += FULL_UNROLL * workers) {
    item_t x[TILE];
    long index[TILE];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u)
      read_vector(src, launch, start, at + u * workers, x + u * VECT_SIZE, index + u * VECT_SIZE);
    states[0] = op_absorb(states[0], x, index, params);
    cascade_carry(states, 1, ++steps, params);
  }
  for (; at < launch->positions; at += TAIL_UNROLL * workers) {
#pragma unroll
    for (int u = 0; u < TAIL_UNROLL; ++u) {
      // Past the end it reads a vector again, since a branch would keep the loads apart.
      const bool valid = at + u * workers < launch->positions;
      item_t x[VECT_SIZE];
      long index[VECT_SIZE];
      read_vector(src, launch, start, valid ? at + u * workers : at, x, index);
      state_t vector = item_state(x[0], index[0], params);
#pragma unroll
      for (int v = 1; v < VECT_SIZE; ++v) vector = fold_item(vector, x[v], index[v], params);
      states[0] = op_combine(states[0], valid ? vector : op_identity(), params);
    }
  }
  for (at = worker; at < launch->runs * launch->edge; at += workers) {
    const index_t run = at / launch->edge, i = at % launch->edge;
    const index_t body = launch->positions > 0 ? launch->reduced[0].extent * VECT_SIZE : 0;
    place_t place = locate_reduced(launch, start, run * launch->reduced[0].extent);
    place = advance(launch, place, i < head_length(launch, place) ? i : body + i);
    states[0] = fold_item(states[0], load_item(seek(src, place.src)), place.out, params);
    cascade_carry(states, 1, ++steps, params);
  }
  cascade_finish(states, 1, steps, params);
  return states[0];
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t first,
                index_t count, local scratch_t *scratch) {
  const uint team_size = launch->local_acc, id = subgroup_id() * SUBGROUP_SIZE + lane_id();
  const uint team = id / team_size, lane = id & (team_size - 1);
  state_t state = op_identity();
  if (team < count) {
    state = fold_share(src, launch, locate_output(launch, first + team).src,
                       get_group_id(1) * team_size + lane, get_num_groups(1) * team_size);
  }
  state = fold_lanes(state, min(team_size, (uint)SUBGROUP_SIZE), scratch->words, launch->params);
  const uint subgroups = team_size / SUBGROUP_SIZE;
  if (INDEPENDENT_SUBGROUPS ? subgroups > 1 : true) {
    state = fold_subgroups(state, lane / SUBGROUP_SIZE, max(subgroups, 1u), GROUP_SIZE,
                           scratch->slots + team * subgroups * STATE_WORDS, scratch->words,
                           launch->params);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 0 && team < count) deposit(sink, launch, first + team, state);
}
