ulong cell_with(ulong bits, acc_t x) { return as_ulong(as_wide(bits) + (wide_t)x); }
void cell_update(global ulong *cell, acc_t x) { atomic_add_wide(cell, x); }
acc_t cell_value(ulong bits) { return as_wide(bits); }
