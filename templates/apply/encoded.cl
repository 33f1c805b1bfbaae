#define RESULT_WORDS ((int)(VECT_SIZE * sizeof(dst_t) / sizeof(dst_word_t)))

// A vector of results, as they are stored.
typedef union {
  dst_word_t words[RESULT_WORDS];
  dst_t elements[VECT_SIZE];
} encoded_t;
