void decode_packet(packet_t packet, value_t x[VECT_SIZE]) {
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) x[v] = decode(packet.elements[v]);
}
