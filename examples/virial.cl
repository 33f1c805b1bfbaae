// The virial of particles: the sum of the outer products of their places and forces. It takes six
// inputs, and its result has nine values.

#define virial_MERGE sum
#define virial_VALUES 9

typedef struct {
  acc_t sums[9];
} virial_state;

virial_state virial_identity(void) { return (virial_state){{0}}; }

virial_state virial_map(value0_t x, value1_t y, value2_t z, value3_t fx, value4_t fy, value5_t fz,
                        long index) {
  const acc_t a = x, b = y, c = z;
  return (virial_state){{a * fx, a * fy, a * fz, b * fx, b * fy, b * fz, c * fx, c * fy, c * fz}};
}

virial_state virial_combine(virial_state a, virial_state b) {
#pragma unroll
  for (int i = 0; i < 9; ++i) a.sums[i] += b.sums[i];
  return a;
}

void virial_finish(virial_state s, long count, result_t results[virial_VALUES]) {
  for (int i = 0; i < 9; ++i) results[i] = s.sums[i];
}
