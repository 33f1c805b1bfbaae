// The work-item layer. Where combining rounds, each of `width` states is a cascade of three LEVELS:
// the first takes the input, and each is moved up after 32 steps, so no chain of roundings is long.

void cascade_start(state_t *states, int width) {
#pragma unroll
  for (int i = 0; i < LEVELS * width; ++i) states[i] = op_identity();
}

void cascade_move(state_t *from, state_t *into, int width, params_t params) {
#pragma unroll
  for (int i = 0; i < width; ++i) {
    into[i] = op_combine(into[i], from[i], params);
    from[i] = op_identity();
  }
}

// Call after each step, with the number of steps so far.
void cascade_carry(state_t *states, int width, uint steps, params_t params) {
  if (LEVELS == 1 || steps % 32 != 0) return;
  cascade_move(states, states + width, width, params);
  if (steps % 1024 == 0) cascade_move(states + width, states + 2 * width, width, params);
}

// Leaves the totals in states[0 .. width).
void cascade_finish(state_t *states, int width, uint steps, params_t params) {
  if (LEVELS == 1 || steps < 32) return;
  cascade_move(states + 2 * width, states + width, width, params);
  cascade_move(states + width, states, width, params);
}

state_t fold_item(state_t s, item_t x, long index, params_t params) {
  return op_combine(s, item_state(x, index, params), params);
}

void load_packets(source_t src, const place_t places[], int count, packet_t packets[]) {
#pragma unroll
  for (int u = 0; u < count; ++u) packets[u] = load_packet(seek(src, places[u].src));
  issue_loads();
}

// Folds the vectors at `places` into VECT_SIZE states: element v of each goes to states[v], and its
// index is its place's plus shifts[v].
void fold_vectors(state_t *states, source_t src, const place_t places[TILE],
                  const index_t shifts[VECT_SIZE], params_t params) {
  packet_t packets[TILE];
  item_t vectors[TILE][VECT_SIZE];
  load_packets(src, places, TILE, packets);
#pragma unroll
  for (int u = 0; u < TILE; ++u) decode_packet(packets[u], vectors[u]);
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {
    item_t x[TILE];
    long index[TILE];
#pragma unroll
    for (int u = 0; u < TILE; ++u) {
      x[u] = vectors[u][v];
      index[u] = places[u].out + shifts[v];
    }
    states[v] = op_absorb(states[v], x, index, params);
  }
}

// The same for a remainder. Only the first `valid` places count; the others are read, not used.
void fold_tail_vectors(state_t *states, source_t src, const place_t places[TAIL_UNROLL],
                       int valid, const index_t shifts[VECT_SIZE], params_t params) {
  packet_t packets[TAIL_UNROLL];
  item_t vectors[TAIL_UNROLL][VECT_SIZE];
  load_packets(src, places, TAIL_UNROLL, packets);
#pragma unroll
  for (int u = 0; u < TAIL_UNROLL; ++u) decode_packet(packets[u], vectors[u]);
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) {
    state_t tail = item_state(vectors[0][v], places[0].out + shifts[v], params);
#pragma unroll
    for (int u = 1; u < TAIL_UNROLL; ++u) {
      const state_t more = fold_item(tail, vectors[u][v], places[u].out + shifts[v], params);
      tail = u < valid ? more : tail;
    }
    states[v] = op_combine(states[v], tail, params);
  }
}
