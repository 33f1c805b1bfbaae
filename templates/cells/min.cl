// A cell holds the complement of the lowest rank so far. Zero loses to every value, and NaN wins.

ulong cell_with(ulong bits, acc_t x) {
  return max(bits, acc_isnan(x) ? ULONG_MAX : ~acc_to_rank(x));
}
void cell_update(global ulong *cell, acc_t x) { raise_cell(cell, cell_with(0, x)); }
acc_t cell_value(ulong bits) { return acc_from_rank(~bits); }
