typedef union {
  word_t word;
  src_t elements[VECT_SIZE];
} packet_t;
