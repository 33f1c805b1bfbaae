// A piece's list goes to the workspace as records, which a later launch merges.
void put_value(sink_t sink, const launch_t *launch, index_t output, index_t value, state_t state,
               long count) {
  const long number = (long)output * launch->values + value;
  store_record(sink.workspace + launch->lists_start, number, state, count);
}
