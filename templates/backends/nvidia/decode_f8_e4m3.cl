// Two elements at a time become f16 numbers of 1/256 their size. Adding one to a NaN's bits carries
// into the bit that makes it a NaN in f16 too.
void decode_words(const uint words[], int count, value_t x[]) {
#pragma unroll
  for (int i = 0; i < count; i += 2) {
    uint pair;
    __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(pair) : "r"(words[i / 4]), "r"(i % 4 ? 0x3424 : 0x1404));
    const uint sizes = pair >> 1 & 0x3f803f80;
    const uint halves = sizes | (pair & 0x80008000) | ((sizes + 0x00800080) & 0x40004000);
    __asm__("{ .reg .b16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b; }"
            : "=f"(x[i]), "=f"(x[i + 1])
            : "r"(halves));
    x[i] *= 256;
    x[i + 1] *= 256;
  }
}
