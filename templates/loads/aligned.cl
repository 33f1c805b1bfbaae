// VECT_SIZE elements in one load, from an address that is a multiple of their size.
packet_t load_packet(const global src_t *at) {
  packet_t packet;
  packet.word = *(const global word_t *)at;
  return packet;
}

bool can_load_packet(const global src_t *at) { return (size_t)at % sizeof(packet_t) == 0; }
