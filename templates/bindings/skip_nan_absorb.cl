// A tile with no NaN takes the wrapped operator's own way.
skip_nan_state skip_nan_absorb(skip_nan_state s, const input_t x[TILE], const long index[TILE],
                               skip_nan_params params) {
  bool any_nan = false;
#pragma unroll
  for (int i = 0; i < TILE; ++i) any_nan |= input_isnan(x[i]);
  if (!any_nan) return (skip_nan_state){inner_op_absorb(s.inner, x, index, params), s.count + TILE};
  skip_nan_state tile = skip_nan_identity();
#pragma unroll
  for (int i = 0; i < TILE; ++i)
    tile = skip_nan_combine(tile, skip_nan_map(x[i], index[i], params), params);
  return skip_nan_combine(s, tile, params);
}
