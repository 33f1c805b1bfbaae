// Wraps the operator, so that a block's padding never reaches it. The index counts along each
// padded axis in a field of its own, which carries into one of PADDING_BITS where padding starts.

state_t item_state(item_t x, long index, params_t params) {
  if ((uindex_t)index & PADDING_BITS) return op_identity();
  return bare_item_state(x, index & INDEX_MASK, params);
}

state_t op_absorb(state_t s, const item_t x[TILE], const long index[TILE], params_t params) {
  uindex_t marks = 0;
  long bare[TILE];
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    marks |= index[i];
    bare[i] = index[i] & INDEX_MASK;
  }
  if (!(marks & PADDING_BITS)) return bare_op_absorb(s, x, bare, params);
  state_t tile = op_identity();
#pragma unroll
  for (int i = 0; i < TILE; ++i)
    tile = op_combine(tile, item_state(x[i], index[i], params), params);
  return op_combine(s, tile, params);
}
