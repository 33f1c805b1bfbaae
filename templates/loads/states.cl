// What the schedule reads: the states that the first pass left in the workspace.

typedef state_t item_t;

typedef struct {
  uint words[STATE_WORDS];
} src_t;

typedef global src_t *source_t;

// Leaves zeros behind, as every user of a workspace must.
item_t load_item(source_t at) {
  const state_t state = load_state(at->words);
#pragma unroll
  for (int w = 0; w < STATE_WORDS; ++w) at->words[w] = 0;
  return state;
}

state_t item_state(item_t x, long index, params_t params) { return x; }

typedef item_t packet_t;
packet_t load_packet(source_t at) { return load_item(at); }
void decode_packet(packet_t packet, item_t x[1]) { x[0] = packet; }
