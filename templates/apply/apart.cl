// Columns that suit no vectors. Those of one work-item lie a line's width apart, so that neighbouring
// work-items still read and write neighbouring elements.

typedef struct {
  item_t x[VECT_SIZE];
} held_t;

held_t hold(const share_t *share, spot_t spot, bool again) {
  held_t held;
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) held.x[v] = load_item(seek(share->src, move(share->columns[v].src, 1, spot.place.src)));
  return held;
}

held_t completed(held_t held, const share_t *share, spot_t spot) { return held; }

void unpack(held_t held, item_t x[VECT_SIZE]) {
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) x[v] = held.x[v];
}

void store_results(const share_t *share, sink_t sink, const launch_t *launch, spot_t spot,
                   const result_t results[VECT_SIZE]) {
  if (output_at(share, launch, VECT_SIZE - 1) < launch->outputs) {
#pragma unroll
    for (int v = 0; v < VECT_SIZE; ++v) sink.dst0[share->columns[v].out + spot.dst] = encode(results[v]);
    return;
  }
#pragma unroll
  for (int v = 0; v < VECT_SIZE - 1; ++v) {
    if (output_at(share, launch, v) < launch->outputs) sink.dst0[share->columns[v].out + spot.dst] = encode(results[v]);
  }
}
