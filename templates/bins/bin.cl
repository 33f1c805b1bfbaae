// A bin is the cells of its fields and, if the operator needs one, of a count of rows.

#define BIN_CELLS (FIELDS * FIELD_CELLS + USES_COUNT)

typedef struct {
  state_t state;
  long rows;
} bin_t;

void add_to_bin(global ulong *cells, bin_t bin) {
  const state_fields_t partial = {bin.state};
#pragma unroll
  for (int f = 0; f < FIELDS; ++f) add_field(cells + f * FIELD_CELLS, partial.fields[f]);
  if (USES_COUNT) atomic_sum_u64(cells + BIN_CELLS - 1, bin.rows);
}

void add_to_private_bin(local ulong *cells, bin_t bin, bool own) {
  const state_fields_t partial = {bin.state};
#pragma unroll
  for (int f = 0; f < FIELDS; ++f)
    add_private_field(cells + f * FIELD_CELLS, partial.fields[f], own);
  if (USES_COUNT && own) cells[BIN_CELLS - 1] += bin.rows;
  // A group takes fewer than 2^32 rows.
  if (USES_COUNT && !own) atomic_add((local uint *)(cells + BIN_CELLS - 1), (uint)bin.rows);
}

bin_t bin_of(const ulong bits[BIN_CELLS]) {
  state_fields_t total = {op_identity()};
#pragma unroll
  for (int f = 0; f < FIELDS; ++f)
    total.fields[f] = field_value(bits + f * FIELD_CELLS, total.fields[f]);
  return (bin_t){total.state, USES_COUNT ? bits[BIN_CELLS - 1] : 0};
}
