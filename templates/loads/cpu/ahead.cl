// Asks for the memory of `count` elements, or of their first 1024 bytes, that lie `bytes` further
// on. A loop with much arithmetic has too few loads in flight without this.
void read_ahead(const global src_t *src, int count, int bytes) {
  for (int line = 0; line < 1024 && line < count * (int)sizeof *src; line += 64)
    PREFETCH((size_t)src + bytes + line);
}
