// The four bytes that start `skew` bytes into two words.
uint skewed_word(uint low, uint high, uint skew) {
  __asm__("prmt.b32.f4e %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(skew));
  return low;
}

// VECT_SIZE narrow elements from any address, by the aligned words that hold them. No buffer starts
// or ends within a word.
packet_t load_packet(const global src_t *at) {
  const uint skew = (size_t)at % 4, count = sizeof(packet_t) / 4;
  const global uint *words = (const global uint *)((const global char *)at - skew);
  uint loaded[sizeof(packet_t) / 4 + 1];
#pragma unroll
  for (int w = 0; w < count; ++w) loaded[w] = words[w];
  __asm__("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.global.nc.u32 %0, [%1]; }"
          : "=r"(loaded[count])
          : "l"(words + count), "r"(skew));
  union {
    uint words[sizeof(packet_t) / 4];
    packet_t packet;
  } read;
#pragma unroll
  for (int w = 0; w < count; ++w) read.words[w] = skewed_word(loaded[w], loaded[w + 1], skew);
  return read.packet;
}
