// Narrow elements leave local memory by the word, which takes a quarter or half of the loads.
void row_tile(rows_t rows, const launch_t *launch, int row, int i, item_t x[TILE]) {
  const local char *at = (const local char *)(rows + row * (int)launch->kept[0].src_stride + i);
  const uint skew = (size_t)at % 4;
  const local uint *words = (const local uint *)(at - skew);
  uint tile[TILE * sizeof(src_t) / 4];
#pragma unroll
  for (int w = 0; w < sizeof tile / 4; ++w) tile[w] = skewed_word(words[w], words[w + 1], skew);
  decode_words(tile, TILE, x);
}
