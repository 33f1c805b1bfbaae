// Short rows on a CPU, each folded whole. They are too short to need a cascade.

state_t fold_tile(state_t state, source_t row, const launch_t *launch, int first) {
  item_t x[TILE];
  long index[TILE];
#pragma unroll
  for (int t = 0; t < TILE; ++t) {
    x[t] = load_item(seek(row, move((offset_t){0}, first + t, vector_step(launch->step))));
    index[t] = launch->index_origin + (first + t) * index_step(launch);
  }
  return op_absorb(state, x, index, launch->params);
}

state_t row_state(source_t row, const launch_t *launch, int i) {
  const item_t x = load_item(seek(row, move((offset_t){0}, i, vector_step(launch->step))));
  return item_state(x, launch->index_origin + i * index_step(launch), launch->params);
}

state_t fold_row(source_t row, const launch_t *launch, int length) {
  read_ahead(row, 1, 2048);
  const int odd = (uint)length % TILE;
  state_t state = odd > 0 ? row_state(row, launch, 0) : op_identity();
#pragma unroll
  for (int i = 1; i < TILE - 1; ++i) {
    if (i >= odd) break;
    state = op_combine(state, row_state(row, launch, i), launch->params);
  }
#pragma unroll TAIL_UNROLL
  for (int i = odd; i < length; i += TILE) state = fold_tile(state, row, launch, i);
  return state;
}

// Where `length` is a constant up to 4, neighbouring rows become the lanes of vectors.
void fold_dense_rows(source_t src, sink_t sink, const launch_t *launch, index_t first,
                     index_t count, int length) {
  src = seek(src, locate_output(launch, first).src);
#pragma clang loop vectorize(enable) unroll(disable)
  for (index_t i = 0; i < count; ++i) {
    const source_t row = seek(src, move((offset_t){0}, i * length, vector_step(launch->step)));
    state_t state = row_state(row, launch, 0);
#pragma unroll
    for (int e = 1; e < 4; ++e) {
      if (e < length) state = op_combine(state, row_state(row, launch, e), launch->params);
    }
    deposit(sink, launch, first + i, state);
  }
}

void fold_block(source_t src, sink_t sink, const launch_t *launch, index_t block, index_t first,
                index_t count, local scratch_t *scratch) {
  const index_t length = launch->positions, pitch = lead_offset(launch->kept[0].src_stride, 0);
  if (INPUTS == 1 && KEPT_RANK == 1 && (pitch == length) & (launch->kept[0].out_stride == 1)) {
    // Under an `if` each, the compiler would join these into one call, with no constant.
    fold_dense_rows(src, sink, launch, first, length == 2 ? count : 0, 2);
    fold_dense_rows(src, sink, launch, first, length == 3 ? count : 0, 3);
    fold_dense_rows(src, sink, launch, first, length == 4 ? count : 0, 4);
    if (length >= 2 && length <= 4) return;
  }
  for (index_t output = first; output < first + count; ++output) {
    const source_t row = seek(src, locate_output(launch, output).src);
    deposit(sink, launch, output, fold_row(row, launch, length));
  }
}
