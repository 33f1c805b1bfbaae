// A bin has a cell for each field of the state.

#define FIELD_CELLS 1
void add_field(global ulong *cells, acc_t x) { cell_update(cells, x); }
void add_private_field(local ulong *cells, acc_t x, bool own) { update_private(cells, x, own); }
acc_t field_value(const ulong *bits, acc_t identity) {
  return *bits ? cell_value(*bits) : identity;
}
