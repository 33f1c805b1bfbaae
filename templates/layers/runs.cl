// Each run of the fastest reduced axis is a body of vectors, which are the nest's positions, and an
// edge of single elements before and after it.

// The elements from `at` to the run's first vector.
index_t head_length(const launch_t *launch, offset_t at) {
  if (VECT_SIZE == 1) return 0;
  return -(launch->skew + lead_offset(at, launch->lead)) & launch->longest_head;
}

// How far into its run, which starts `at`, an element of the edge lies.
index_t edge_place(const launch_t *launch, offset_t at, index_t i) {
  return i < head_length(launch, at) || launch->positions == 0 ? i : i + launch->reduced[0].extent * VECT_SIZE;
}
