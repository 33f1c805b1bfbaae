// The empty statement keeps narrow elements in words until they are decoded. Without it a compiler
// may load them four bytes at a time, or unpack one packet before it has asked for the next.
void decode_packet(packet_t packet, value_t x[VECT_SIZE]) {
  union {
    packet_t packet;
    uint words[sizeof(packet_t) / 4];
  } held = {packet};
#pragma unroll
  for (int w = 0; w < sizeof(packet_t) / 4; ++w) __asm__("" : "+r"(held.words[w]));
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) x[v] = decode(held.packet.elements[v]);
}
