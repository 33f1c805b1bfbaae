// Each tensor has a launch_t in a table, and is cut into chunks. The workspace has a ticket for each
// output, and then a slot for each chunk's state. An output's slots are folded in a fixed order.

typedef struct {
  uint tensor, number;  // the chunk's number within its tensor
} chunk_t;

// Where one input of one tensor starts.
typedef struct {
  long buffer, byte;
} whereabouts_t;

typedef struct {
  state_t matrix[MATRIX_CELLS(GROUP_SIZE)];
  uint words[GROUP_SIZE + GROUP_SIZE / SUBGROUP_SIZE * STATE_WORDS];
  int is_last;
} merging_t;

#define SLOTS_AT_ONCE (STATE_WORDS <= 8 && GROUP_SIZE > 1 ? 4 : 1)

global uint *slot_words(sink_t sink, const launch_t *launch, long slot) {
  return sink.workspace + launch->outputs + slot * STATE_WORDS;
}

state_t collect(sink_t sink, const launch_t *launch, long slot) {
  state_words_t stored;
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) stored.words[w] = take_word(slot_words(sink, launch, slot) + w);
  return stored.state;
}

// The whole group calls. If it is `due`, it writes the output of the tensor of that launch_t.
void finish_output(sink_t sink, const launch_t *launch, bool due, local merging_t *scratch) {
  const index_t id = get_local_id(0), slots = due ? launch->slots : 0;
  state_t states[LEVELS];
  uint steps = 0;
  cascade_start(states, 1);
  for (index_t slot = id; slot < slots; slot += SLOTS_AT_ONCE * GROUP_SIZE) {
    state_t parts[SLOTS_AT_ONCE];
#pragma unroll
    for (int u = 0; u < SLOTS_AT_ONCE; ++u) {
      parts[u] = op_identity();
      if (slot + u * GROUP_SIZE < slots) parts[u] = collect(sink, launch, launch->first_slot + slot + u * GROUP_SIZE);
    }
#pragma unroll
    for (int u = 1; u < SLOTS_AT_ONCE; ++u) parts[0] = op_combine(parts[0], parts[u], launch->params);
    states[0] = op_combine(states[0], parts[0], launch->params);
    cascade_carry(states, 1, ++steps, launch->params);
  }
  cascade_finish(states, 1, steps, launch->params);
  scratch->matrix[matrix_cell(id)] = states[0];
  fold_matrix(scratch->matrix, min(slots, (index_t)GROUP_SIZE), 1, launch->params);
  group_meets();
  if (due & (id == 0)) emit_result(sink, launch, launch->output, scratch->matrix[0], launch->count);
}

// The whole group calls. Returns whether the output is then due, which it never is in the launches that
// fold if groups cannot wait for each other's stores.
bool take_chunk(source_t src, sink_t sink, const launch_t *launch, chunk_t chunk, long slot, bool folds,
                local merging_t *scratch) {
  const index_t begin = chunk.number * (index_t)CHUNK_POSITIONS;
  const index_t end = folds ? begin + min(launch->positions - begin, (index_t)CHUNK_POSITIONS) : begin;
  state_t state = begin < end ? fold_chunk(src, launch, begin, end) : op_identity();
  if (GROUP_SIZE > 1) {
    state = fold_lanes(state, SUBGROUP_SIZE, scratch->words, launch->params);
    state = fold_subgroups(state, subgroup_id(), GROUP_SIZE / SUBGROUP_SIZE, GROUP_SIZE, scratch->words + GROUP_SIZE,
                           scratch->words, launch->params);
  }
  group_meets();
  if (get_local_id(0) == 0) {
    const state_words_t stored = state_words(state);
    for (int w = 0; w < (folds ? STATE_WORDS : 0); ++w) publish_word(slot_words(sink, launch, slot) + w, stored.words[w]);
    scratch->is_last = ONE_LAUNCH ? take_ticket(sink.workspace + launch->output, launch->slots) : !folds;
  }
  group_meets();
  return scratch->is_last;
}
