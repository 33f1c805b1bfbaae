// The four bytes that start `skew` bytes into two words.
uint skewed_word(uint low, uint high, uint skew) {
  __asm__("prmt.b32.f4e %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(skew));
  return low;
}

// The aligned words that hold VECT_SIZE narrow elements. No buffer starts or ends within a word.
typedef struct {
  uint words[sizeof(packet_t) / 4 + 1], skew;
} skewed_t;

skewed_t load_skewed(const global src_t *at) {
  const uint skew = (size_t)at % 4, count = sizeof(packet_t) / 4;
  const global uint *words = (const global uint *)((const global char *)at - skew);
  skewed_t loaded = {{0}, skew};  // a word left unset would hold a register all through the kernel
#pragma unroll
  for (int w = 0; w < count; ++w) loaded.words[w] = words[w];
  __asm__("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.global.nc.u32 %0, [%1]; }"
          : "+r"(loaded.words[count])
          : "l"(words + count), "r"(skew));
  return loaded;
}

packet_t straighten(skewed_t loaded) {
  union {
    uint words[sizeof(packet_t) / 4];
    packet_t packet;
  } read;
#pragma unroll
  for (int w = 0; w < sizeof(packet_t) / 4; ++w)
    read.words[w] = skewed_word(loaded.words[w], loaded.words[w + 1], loaded.skew);
  return read.packet;
}

packet_t load_packet(const global src_t *at) { return straighten(load_skewed(at)); }
