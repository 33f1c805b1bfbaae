// Sixteen bytes of narrow elements in one load. Left to itself, clang splits it in two or four.
packet_t load_packet(const global src_t *at) {
  uint4 word = *(const global uint4 *)at;
  __asm__("" : "+r"(word.x), "+r"(word.y), "+r"(word.z), "+r"(word.w));
  return (packet_t){word};
}
