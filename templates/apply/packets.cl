// A work-item holds a position's elements as they lie in memory.

typedef packet_t held_t;

held_t hold(const share_t *share, spot_t spot, bool again) {
  const source_t at = seek(share->src, spot.place.src);
  return again ? load_last_packet(at) : load_packet(at);
}

held_t completed(held_t held, const share_t *share, spot_t spot) {
  return with_late_inputs(held, seek(share->src, spot.place.src));
}

void unpack(held_t held, item_t x[VECT_SIZE]) { decode_packet(held, x); }

void store_results(const share_t *share, sink_t sink, const launch_t *launch, spot_t spot,
                   const result_t results[VECT_SIZE]) {
  store_vector(sink.dst0 + spot.dst, STATES > 1 ? launch->kept[0].out_stride : launch->dst_step, results);
}
