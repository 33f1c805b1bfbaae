// Positions in all the inputs at once.

typedef struct {
  index_t of[INPUTS];
} offset_t;

offset_t move(offset_t from, index_t steps, offset_t stride) {
#pragma unroll
  for (int i = 0; i < INPUTS; ++i) from.of[i] += steps * stride.of[i];
  return from;
}

// Selects, since an index that is not constant would put the offsets in memory.
index_t lead_offset(offset_t offset, index_t lead) {
  index_t chosen = offset.of[0];
#pragma unroll
  for (int i = 1; i < INPUTS; ++i) chosen = i == lead ? offset.of[i] : chosen;
  return chosen;
}

offset_t vector_step(offset_t stride) { return stride; }
