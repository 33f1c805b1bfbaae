// Writes `x`, and zeros for the rest of a `run`. Whole vectors spare the cache partial writes.
void store_run(global dst_t *at, dst_t x, index_t run) {
  if (((size_t)at | run * sizeof(dst_t)) % 16 == 0) {
    const uint4 zeros = {0, 0, 0, 0};
    union {
      uint4 vector;
      dst_t elements[16 / sizeof(dst_t)];
    } first = {zeros};
    first.elements[0] = x;
    *(global uint4 *)at = first.vector;
    for (index_t i = 1; i < run * sizeof(dst_t) / 16; ++i) ((global uint4 *)at)[i] = zeros;
    return;
  }
  *at = x;
  for (index_t i = 1; i < run; ++i) at[i] = 0;
}
