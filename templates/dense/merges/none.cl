// One group folds all of an output, and writes it.

void deposit(sink_t sink, const launch_t *launch, index_t output, state_t state) {
  emit_result(sink, launch, output, state, launch->count);
}
