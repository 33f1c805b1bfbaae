// What the schedule reads: values from the source.

typedef const global src_t *source_t;
typedef value_t item_t;
item_t load_item(source_t at) { return decode(*at); }
state_t item_state(item_t x, long index, params_t params) { return op_map(x, index, params); }

void load_vector(source_t at, item_t x[VECT_SIZE]) {
  const packet_t packet = load_packet(at);
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) x[v] = decode(packet.elements[v]);
}
