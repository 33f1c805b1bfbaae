// Adds a tile pairwise, in the cheapest type that loses nothing to the accumulator.
acc_t tile_sum(const value_t x[TILE]) {
  tile_sum_t tree[2 * TILE - 1];
#pragma unroll
  for (int i = 0; i < TILE; ++i) tree[i] = x[i];
#pragma unroll
  for (int i = 0; i < TILE - 1; ++i) tree[TILE + i] = tree[2 * i] + tree[2 * i + 1];
  return tree[2 * TILE - 2];
}
