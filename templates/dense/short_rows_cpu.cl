// Short rows on a CPU. Each lane folds a whole row, which is too short to need a cascade.

state_t row_state(source_t row, const launch_t *launch, int i) {
  const item_t x = load_item(seek(row, move((offset_t){0}, i, vector_step(launch->step))));
  return item_state(x, launch->index_origin + i * index_step(launch), launch->params);
}

// Where `length` is a constant up to 4, the compiler needs no stage to put the rows in lanes.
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
  const index_t extent = launch->kept[0].extent;
  for (index_t output = first, end = first + count; output < end;) {
    const index_t run = extent - (KEPT_RANK == 1 ? output : output % extent);
    const int width = min(min(run, end - output), (index_t)VECT_SIZE);
    lanes_t lanes;
    fold_rows(&lanes, width, run, seek(src, locate_output(launch, output).src), launch);
#pragma clang loop vectorize(enable) interleave_count(1) unroll(disable)
    for (int v = 0; v < width; ++v) deposit(sink, launch, output + v, lane_state(&lanes, v));
    output += width;
  }
}
