// Results leave by whole words where they can.

void encode_vector(const result_t results[VECT_SIZE], encoded_t *encoded) {
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) encoded->elements[v] = encode(results[v]);
}

dst_t encoded_element(const encoded_t *encoded, int v) { return encoded->elements[v]; }

void store_word(global dst_word_t *at, dst_word_t word) { *at = word; }

// Stores VECT_SIZE results that lie `step` apart.
void store_vector(global dst_t *at, index_t step, const result_t results[VECT_SIZE]) {
  encoded_t encoded;
  encode_vector(results, &encoded);
  if (VECT_SIZE > 1 && (step == 1) & ((size_t)at % sizeof(dst_word_t) == 0)) {
#pragma unroll
    for (int w = 0; w < RESULT_WORDS; ++w) store_word((global dst_word_t *)at + w, encoded.words[w]);
    return;
  }
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) at[v * step] = encoded_element(&encoded, v);
}
