// The slowest kept axis runs along the values of one result.
void put_value(sink_t sink, const launch_t *launch, index_t output, index_t value, state_t state,
               long count) {
  emit_result(sink, launch, value * launch->outputs + output, state, count);
}
