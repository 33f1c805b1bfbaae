// CPUs convert f16 ten times as fast by the vector as by the element. The packet is an aligned
// copy: PoCL's vload_half faults on an address that is not.
void decode_packet(packet_t packet, value_t x[VECT_SIZE]) {
  const union {
    float_vector_t vector;
    value_t elements[VECT_SIZE];
  } loaded = {vload_half_vector(0, (const half *)&packet)};
#pragma unroll
  for (int v = 0; v < VECT_SIZE; ++v) x[v] = loaded.elements[v];
}
