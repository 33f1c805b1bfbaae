// Each input tests its own alignment as it is read.
index_t unaligned_elements(source_t src, index_t position) { return 0; }
