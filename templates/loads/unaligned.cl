// VECT_SIZE elements from any address.
packet_t load_packet(const global src_t *at) {
  packet_t packet;
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) packet.elements[v] = at[v];
  return packet;
}

bool can_load_packet(const global src_t *at) { return true; }
