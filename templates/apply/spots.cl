// A spot is an element's place, with that of its result. The destination may be a source: each element
// is read before its own result is written, and never after.

typedef struct {
  place_t place;
  index_t dst;
} spot_t;

// `start` is from locate_output.
spot_t locate_spot(const launch_t *launch, place_t start, index_t position) {
  axis_t axes[REDUCED_RANK];
#pragma unroll
  for (int a = 0; a < REDUCED_RANK; ++a) {
    axes[a] = launch->reduced[a];
    axes[a].out_stride = launch->applied_strides[a];
  }
  return (spot_t){locate_reduced(launch, start.src, position), locate(axes, REDUCED_RANK, position, start).out};
}

// The spot `elements` further along reduced[0].
spot_t advance_spot(const launch_t *launch, spot_t spot, index_t elements) {
  return (spot_t){advance(launch, spot.place, elements), spot.dst + elements * launch->dst_step};
}

void apply_item(source_t src, sink_t sink, const launch_t *launch, spot_t spot, summary_t summary) {
  const item_t x = load_item(seek(src, spot.place.src));
  sink.dst0[spot.dst] = encode(op_apply(x, spot.place.out, summary, launch->params));
}

// What an earlier launch has folded for an output.
summary_t stored_summary(sink_t sink, const launch_t *launch, index_t output) {
  const record_t record = load_record(sink.workspace, output);
  return op_summarise(record.state, record.count, launch->params);
}

// Writes the other operators' results if this work-item `writes`, and sums the state up for applying.
summary_t finish_output(sink_t sink, const launch_t *launch, index_t output, state_t state, bool writes) {
  if (writes) emit_result(sink, launch, output, state, launch->count);
  return op_summarise(state, launch->count, launch->params);
}
