// Two elements at a time become f16 numbers of 1/256 their size. Each byte is widened with its sign,
// and moved up. Adding one to a NaN's bits carries into the bit that makes it a NaN in f16 too.
void decode_words(const uint words[], int count, value_t x[]) {
#pragma unroll
  for (int i = 0; i < count; i += 2) {
    uint pair;
    __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(pair) : "r"(words[i / 4]), "r"(i % 4 ? 0xb3a2 : 0x9180));
    const uint small = pair * 128 & 0xbf80bf80;
    __asm__("{ .reg .b16 a, b; .reg .b32 both; mul.f16x2 both, %2, %3; mov.b32 {a, b}, both;"
            "  cvt.f32.f16 %0, a; cvt.f32.f16 %1, b; }"
            : "=f"(x[i]), "=f"(x[i + 1])
            : "r"(small | ((small + 0x00800080) & 0x40004000)), "r"(0x5c005c00));
  }
}
