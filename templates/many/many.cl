// A group folds one chunk of one tensor: the positions from `begin` up to `end`. A chunk is short enough
// to need no cascade.

state_t fold_one(state_t state, source_t src, const launch_t *launch, index_t position) {
  const place_t place = locate_reduced(launch, (offset_t){0}, position);
  return fold_item(state, load_item(seek(src, place.src)), place.out, launch->params);
}

// For a tensor whose elements lie end to end.
state_t fold_vectors_of(source_t src, const launch_t *launch, index_t begin, index_t end) {
  const index_t id = get_local_id(0), head = min(unaligned_elements(src, begin), end - begin);
  const index_t vectors = (end - begin - head) / VECT_SIZE, tail = begin + head + vectors * VECT_SIZE;
  const place_t first = advance(launch, locate_reduced(launch, (offset_t){0}, 0), begin + head);
  state_t state = op_identity();
  for (index_t at = id; at < vectors; at += FULL_UNROLL * GROUP_SIZE) {
    place_t places[FULL_UNROLL];
    packet_t packets[FULL_UNROLL];
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u)  // past the end, it reads the last vector again
      places[u] = advance(launch, first, min(at + u * GROUP_SIZE, vectors - 1) * VECT_SIZE);
    load_packets(src, places, FULL_UNROLL, packets);
#pragma unroll
    for (int u = 0; u < FULL_UNROLL; ++u) {
      if (at + u * GROUP_SIZE >= vectors) break;
      item_t x[TILE];
      long index[TILE];
      decode_packet(packets[u], x);
#pragma unroll
      for (int v = 0; v < TILE; ++v) index[v] = advance(launch, places[u], v).out;
      state = op_absorb(state, x, index, launch->params);
    }
  }
#pragma unroll 1
  for (index_t i = id; i < head + end - tail; i += GROUP_SIZE)
    state = fold_one(state, src, launch, i < head ? begin + i : tail + i - head);
  return state;
}

#define ROUND_TILES (TILE < 8 ? 8 / TILE : 1)

state_t fold_elements_of(source_t src, const launch_t *launch, index_t begin, index_t end) {
  state_t state = op_identity();
  index_t at = begin + get_local_id(0);
  for (; at + (ROUND_TILES * TILE - 1) * GROUP_SIZE < end; at += ROUND_TILES * TILE * GROUP_SIZE) {
    item_t x[ROUND_TILES * TILE];
    long index[ROUND_TILES * TILE];
#pragma unroll
    for (int i = 0; i < ROUND_TILES * TILE; ++i) {
      const place_t place = locate_reduced(launch, (offset_t){0}, at + i * GROUP_SIZE);
      x[i] = load_item(seek(src, place.src));
      index[i] = place.out;
    }
    issue_loads();
#pragma unroll
    for (int t = 0; t < ROUND_TILES; ++t) state = op_absorb(state, x + t * TILE, index + t * TILE, launch->params);
  }
#pragma unroll 1
  for (; at < end; at += GROUP_SIZE) state = fold_one(state, src, launch, at);
  return state;
}

state_t fold_chunk(source_t src, const launch_t *launch, index_t begin, index_t end) {
  return launch->contiguous ? fold_vectors_of(src, launch, begin, end) : fold_elements_of(src, launch, begin, end);
}
