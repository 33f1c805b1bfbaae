// A cell holds the highest rank so far. Zero is below every value, and NaN above.

void cell_update(global ulong *cell, acc_t x) {
  raise_cell(cell, acc_isnan(x) ? ULONG_MAX : acc_to_rank(x));
}

acc_t cell_value(ulong bits) { return acc_from_rank(bits); }
