// The elements from a position of a contiguous tensor to the next aligned vector.
index_t unaligned_elements(source_t src, index_t position) {
  return -((size_t)(src + position) / sizeof(src_t)) & (VECT_SIZE - 1);
}
