// VECT_SIZE elements that are `step` apart. Only the leading input is sure to be contiguous.
packet_t gather_packet(const global src_t *at, index_t step) {
  if (step == 1 && can_load_packet(at)) return load_packet(at);
  packet_t packet;
  const src_t first = *at;
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) packet.elements[v] = v == 0 || step == 0 ? first : at[v * step];
  return packet;
}
