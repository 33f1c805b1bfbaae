// Groups accumulate into 64-bit cells, one for each field of the state. Where a cell is no more
// precise than the state, they spread over several slots, which keeps chains of roundings short.

global ulong *slot_cells(sink_t sink, const launch_t *launch, index_t slot, index_t output) {
  global ulong *cells = (global ulong *)(sink.workspace + launch->tickets);
  return cells + (slot * launch->outputs + output) * FIELDS;
}

index_t own_slot(const launch_t *launch) { return (index_t)get_group_id(1) % launch->slots; }

void deposit(sink_t sink, const launch_t *launch, index_t output, state_t state) {
  const state_fields_t partial = {state};
  global ulong *cells = slot_cells(sink, launch, ONE_SLOT ? 0 : own_slot(launch), output);
  for (int f = 0; f < FIELDS; ++f) cell_update(cells + f, partial.fields[f]);
}

state_t collect(sink_t sink, const launch_t *launch, index_t slot, index_t output) {
  state_fields_t total;
  global ulong *cells = slot_cells(sink, launch, slot, output);
  for (int f = 0; f < FIELDS; ++f) total.fields[f] = cell_value(take_cell(cells + f));
  return total.state;
}
