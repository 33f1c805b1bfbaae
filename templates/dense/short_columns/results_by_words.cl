// The results are neighbours. A whole vector of them goes by wide stores, if it is aligned.
void deposit_columns(sink_t sink, const launch_t *launch, const columns_t *columns,
                     const state_t states[VECT_SIZE]) {
  union {
    dst_word_t words[VECT_SIZE * sizeof(dst_t) / sizeof(dst_word_t)];
    dst_t elements[VECT_SIZE];
  } results;
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v)
    results.elements[v] = encode(op_finish(states[v], launch->count, 0, launch->params));
  global dst_t *at = sink.dst + locate_output(launch, columns->output).out;
  if (columns->from == 0 && columns->to == VECT_SIZE && (size_t)at % sizeof(dst_word_t) == 0) {
#pragma unroll
    for (int w = 0; w < sizeof results / sizeof(dst_word_t); ++w)
      ((global dst_word_t *)at)[w] = results.words[w];
    return;
  }
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {
    if (v >= columns->from && v < columns->to) at[v] = results.elements[v];
  }
}
