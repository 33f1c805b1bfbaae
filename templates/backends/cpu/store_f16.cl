// vstore_half of one element does not become vector code.
void store_lanes(global dst_t *restrict at, const result_t results[VECT_SIZE]) {
#pragma unroll
  for (int v = 0; v < VECT_SIZE; v += 8) vstore_half8_rte(vload8(0, results + v), 0, (global half *)at + v);
}
