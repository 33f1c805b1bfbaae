// NVIDIA's OpenCL would join single bytes into a word by way of memory.
typedef union {
  uint quads[VECT_SIZE / 4];
  dst_word_t word;
} quads_t;

void encode_vector(const result_t results[VECT_SIZE], encoded_t *encoded) {
  quads_t packed;
#pragma unroll
  for (int q = 0; q < VECT_SIZE / 4; ++q) {
    packed.quads[q] = 0;
#pragma unroll
    for (int b = 0; b < 4; ++b) packed.quads[q] |= (uint)(uchar)encode(results[4 * q + b]) << 8 * b;
  }
  encoded->words[0] = packed.word;
}

dst_t encoded_element(const encoded_t *encoded, int v) {
  quads_t packed;
  packed.word = encoded->words[0];
  return packed.quads[v / 4] >> 8 * (v % 4);
}
