void deposit_columns(sink_t sink, const launch_t *launch, const columns_t *columns,
                     const state_t states[VECT_SIZE]) {
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {
    if (v >= columns->from && v < columns->to) deposit(sink, launch, columns->output + v, states[v]);
  }
}
