// Folds a tile pairwise, for operators that have no way of their own.
state_t op_absorb(state_t s, const item_t x[TILE], const long index[TILE], params_t params) {
  state_t tree[2 * TILE - 1];
#pragma unroll
  for (int i = 0; i < TILE; ++i) tree[i] = item_state(x[i], index[i], params);
#pragma unroll
  for (int i = 0; i < TILE - 1; ++i)
    tree[TILE + i] = op_combine(tree[2 * i], tree[2 * i + 1], params);
  return op_combine(s, tree[2 * TILE - 2], params);
}
