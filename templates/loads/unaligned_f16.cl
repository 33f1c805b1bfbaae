// CPUs convert f16 ten times as fast by the vector as by the element.
void load_vector(const global src_t *at, value_t x[VECT_SIZE]) {
  const union {
    float_vector_t vector;
    value_t elements[VECT_SIZE];
  } loaded = {vload_half_vector(0, (const global half *)at)};
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) x[v] = loaded.elements[v];
}
