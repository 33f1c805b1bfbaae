// How a CPU applies summaries to the elements of its lanes.

void store_lanes(global dst_t *restrict at, const result_t results[VECT_SIZE]) {
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
  for (int v = 0; v < VECT_SIZE; ++v) at[v] = encode(results[v]);
}

// The lanes run `in_row`, through one output's elements, or else across several outputs.
void apply_lanes(source_t src, sink_t sink, const launch_t *launch, spot_t spot, int width, bool in_row,
                 const summary_t *summaries) {
  const index_t dst_step = in_row ? launch->dst_step : launch->kept[0].out_stride;
  stage_t stage;
  result_t results[VECT_SIZE];
  stage_row(&stage, 0, seek(src, spot.place.src), vector_step(in_row ? launch->step : launch->kept[0].src_stride), width);
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
  for (int v = 0; v < width; ++v) {
    const long index = advance(launch, spot.place, in_row ? v : 0).out;
    results[v] = op_apply(staged_item(&stage, 0, v), index, summaries[in_row ? 0 : v], launch->params);
  }
  if ((dst_step == 1) & (width == VECT_SIZE)) {
    store_lanes(sink.dst0 + spot.dst, results);
    return;
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (int v = 0; v < width; ++v) sink.dst0[spot.dst + v * dst_step] = encode(results[v]);
}

// The same element of the output that lies `outputs` further along kept[0].
spot_t across(const launch_t *launch, spot_t spot, index_t outputs) {
  spot.place.src = move(spot.place.src, outputs, launch->kept[0].src_stride);
  spot.dst += outputs * launch->kept[0].out_stride;
  return spot;
}

// Applies to `length` elements from the spot on.
void apply_span(source_t src, sink_t sink, const launch_t *launch, spot_t spot, index_t length, bool in_row,
                const summary_t *summaries) {
  index_t i = 0;
#pragma unroll 1
  for (; i <= length - VECT_SIZE; i += VECT_SIZE) {
    apply_lanes(src, sink, launch, spot, VECT_SIZE, in_row, summaries + (in_row ? 0 : i));
    spot = in_row ? advance_spot(launch, spot, VECT_SIZE) : across(launch, spot, VECT_SIZE);
  }
  if (i < length) apply_lanes(src, sink, launch, spot, length - i, in_row, summaries + (in_row ? 0 : i));
}
