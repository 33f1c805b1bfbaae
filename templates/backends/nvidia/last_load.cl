// What is read for the last time is the first to leave the cache.
packet_t load_last_packet(source_t at) {
  packet_t packet;
  __asm__ volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(packet.word.x), "=r"(packet.word.y), "=r"(packet.word.z), "=r"(packet.word.w) : "l"(at));
  return packet;
}
