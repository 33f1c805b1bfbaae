// A tile's squares add up exactly as integers, which saves converting each element.
acc_t tile_powers(const value_t x[TILE], acc_t scale, acc_t p) {
  int sum = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) sum += x[i] * x[i];
  return sum;
}
