// Left to itself, the compiler takes three instructions to get a byte from a word, and may load a
// packet of narrow elements four bytes at a time.
src_t word_element(uint word, int e) {
  if (sizeof(src_t) == 2) {
    __asm__("" : "+r"(word));
    return word >> 16 * e;
  }
  int element;
  if ((src_t)-1 < 0) {
    __asm__("bfe.s32 %0, %1, %2, 8;" : "=r"(element) : "r"(word), "r"(8 * e));
    return element;
  }
  __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(element) : "r"(word), "r"(0x4440 + e));
  __builtin_assume(element == (src_t)element);
  return element;
}

void decode_words(const uint words[], int count, value_t x[]) {
#pragma unroll
  for (int i = 0; i < count; ++i)
    x[i] = decode(word_element(words[i * sizeof(src_t) / 4], i % (4 / sizeof(src_t))));
}

void decode_packet(packet_t packet, value_t x[VECT_SIZE]) {
  const union {
    packet_t packet;
    uint words[sizeof(packet_t) / 4];
  } held = {packet};
  decode_words(held.words, VECT_SIZE, x);
}
