// A state of three bytes, and a parameter: the sums of x, 2x and 3x, each modulo `modulus`.

typedef struct {
  uchar item_count[3];
} residues_state;

typedef struct {
  uint modulus;
} residues_params;

residues_state residues_identity(void) { return (residues_state){{0, 0, 0}}; }

residues_state residues_map(value_t x, long index, residues_params p) {
  return (residues_state){{x % p.modulus, 2 * x % p.modulus, 3 * x % p.modulus}};
}

residues_state residues_combine(residues_state a, residues_state b, residues_params p) {
  for (int i = 0; i < 3; ++i) a.item_count[i] = (a.item_count[i] + b.item_count[i]) % p.modulus;
  return a;
}

result_t residues_finish(residues_state s, long count, residues_params p) {
  return s.item_count[0] + 256 * s.item_count[1] + 65536 * s.item_count[2];
}
