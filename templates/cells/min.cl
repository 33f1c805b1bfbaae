// A cell holds the complement of the lowest rank so far. Zero loses to every value, and NaN wins.

void cell_update(global ulong *cell, acc_t x) {
  raise_cell(cell, acc_isnan(x) ? ULONG_MAX : ~acc_to_rank(x));
}

acc_t cell_value(ulong bits) { return acc_from_rank(~bits); }
