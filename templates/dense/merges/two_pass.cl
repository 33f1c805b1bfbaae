// Each group stores its state, and a second launch folds them.
void deposit(sink_t sink, const launch_t *launch, index_t output, state_t state) {
  store_state(sink.workspace + (get_group_id(1) * launch->outputs + output) * STATE_WORDS, state);
}
