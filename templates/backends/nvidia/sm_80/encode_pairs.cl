// From sm_80 on, one instruction rounds two floats to 16 bits each.
void encode_vector(const result_t results[VECT_SIZE], encoded_t *encoded) {
  union {
    uint pairs[VECT_SIZE / 2];
    encoded_t all;
  } packed;
#pragma unroll
  for (int v = 0; v < VECT_SIZE; v += 2)
    __asm__("cvt.rn." PAIR_TYPE ".f32 %0, %1, %2;" : "=r"(packed.pairs[v / 2]) : "f"(results[v + 1]), "f"(results[v]));
  *encoded = packed.all;
}
