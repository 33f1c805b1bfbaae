// Folds the records of several partial results, which lie one after another, in that order.

record_t read_record(const global uint *records, long number) {
  return load_record(records, number);
}

void fold_record(source_t src, sink_t sink, const launch_t *launch, index_t output) {
  const offset_t start = locate_output(launch, output).src;
  state_t states[LEVELS];
  long elements = 0;
  cascade_start(states, 1);
  for (index_t row = 0; row < launch->rows; ++row) {
    const record_t record = read_record((const global uint *)src, start + row * launch->outputs);
    states[0] = op_combine(states[0], record.state, launch->params);
    elements += record.count;
    cascade_carry(states, 1, row + 1, launch->params);
  }
  cascade_finish(states, 1, launch->rows, launch->params);
  emit_result(sink, launch, output, states[0], elements);
}

// The groups take the blocks of outputs in turn.
void fold_records(source_t src, sink_t sink, const launch_t *launch) {
  const long size = launch->block_outputs;
  for (long first = get_group_id(0) * size; first < launch->outputs;
       first += get_num_groups(0) * size) {
    const index_t end = min(first + size, (long)launch->outputs);
    for (index_t output = first + get_local_id(0); output < end; output += GROUP_SIZE)
      fold_record(src, sink, launch, output);
  }
}
