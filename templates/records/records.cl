// Folds the records of several partial results, which lie one after another, in that order.

typedef char scratch_t;

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  for (index_t output = first + get_local_id(0); output < first + count; output += GROUP_SIZE) {
    const offset_t start = locate_output(launch, output).src;
    state_t states[LEVELS];
    long elements = 0;
    cascade_start(states, 1);
    for (index_t row = 0; row < launch->positions; ++row) {
      const record_t record = load_record((const global uint *)src, start + row * launch->step);
      states[0] = op_combine(states[0], record.state, launch->params);
      elements += record.count;
      cascade_carry(states, 1, row + 1, launch->params);
    }
    cascade_finish(states, 1, launch->positions, launch->params);
    emit_result(sink, launch, output, states[0], elements);
  }
}
