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

#define ROUND (TILE < 8 ? 8 : TILE)

// The positions form lines of `width`, and a work-item takes one from each of ROUND neighbouring lines.
// Where the lines are the tensor's own rows, it mostly needs to locate only the first.
state_t fold_elements_of(source_t src, const launch_t *launch, index_t begin, index_t end) {
  const axis_t rows = launch->reduced[REDUCED_RANK > 1];
  const bool by_rows = REDUCED_RANK > 1 && rows.extent >= ROUND && launch->reduced[0].extent <= 4 * GROUP_SIZE;
  const uindex_t width = by_rows ? launch->reduced[0].extent : GROUP_SIZE;
  const index_t rounds_end = min(end, launch->positions - (index_t)(launch->positions % (ROUND * width)));
  state_t state = op_identity();
  for (index_t item = begin / ROUND + get_local_id(0); item < rounds_end / ROUND; item += GROUP_SIZE) {
    const uindex_t line = item / width * ROUND, at = line * width + item % width;
    place_t places[ROUND];
    places[0] = locate_reduced(launch, (offset_t){0}, at);
    if (by_rows && line % rows.extent + ROUND <= rows.extent) {
#pragma unroll
      for (int i = 1; i < ROUND; ++i) places[i] = along(rows, i, places[0]);
    } else {
#pragma unroll
      for (int i = 1; i < ROUND; ++i) places[i] = locate_reduced(launch, (offset_t){0}, at + i * width);
    }
    item_t x[ROUND];
    long index[ROUND];
#pragma unroll
    for (int i = 0; i < ROUND; ++i) {
      x[i] = load_item(seek(src, places[i].src));
      index[i] = places[i].out;
    }
    issue_loads();
#pragma unroll
    for (int i = 0; i < ROUND; i += TILE) state = op_absorb(state, x + i, index + i, launch->params);
  }
#pragma unroll 1
  for (index_t at = max(begin, rounds_end) + get_local_id(0); at < end; at += GROUP_SIZE) state = fold_one(state, src, launch, at);
  return state;
}

state_t fold_chunk(source_t src, const launch_t *launch, index_t begin, index_t end) {
  return launch->contiguous ? fold_vectors_of(src, launch, begin, end) : fold_elements_of(src, launch, begin, end);
}
