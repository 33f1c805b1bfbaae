// Rows with unsorted keys on a CPU. A work-item folds one column of its rows straight into its table.

typedef char scratch_t;

void fold_block(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t column,
                index_t count, local scratch_t *scratch) {
  const index_t split = get_group_id(1), last = first_row(launch, split + 1) - 1;
  for (index_t output = column; output < launch->outputs; output += launch->columns)
    finish_entry(sink, launch, output, op_identity(), 0);
  src = seek(src, locate_output(launch, column).src);
  for (index_t row = first_row(launch, split); row <= last; ++row) {
    if (MISSING_KEYS && lists.entries[row] == launch->missing_key) continue;
    const bool good = (uentry_t)lists.entries[row] < (uindex_t)launch->bins;
    if (!good) {
      report(lists.status, ENTRY_LIST, row);
      break;
    }
    const index_t output = lists.entries[row] * launch->columns + column;
    const item_t x = load_item(seek(src, move((offset_t){0}, row, launch->step)));
    global uint *words = entry_words(sink, launch, split, output);
    const uint before = words[STATE_WORDS]++;
    const state_t state = fold_item(load_state(words), x, row, launch->params);
    store_state(words, table_carry(sink, launch, output, state, before, before + 1));
  }
  for (index_t output = column; output < launch->outputs; output += launch->columns) {
    const global uint *words = entry_words(sink, launch, split, output);
    finish_entry(sink, launch, output, load_state(words), words[STATE_WORDS]);
  }
}
