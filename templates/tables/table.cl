// Each split of the rows has a table in the workspace, with an entry for every output. The tables
// are followed by the upper levels of their cascades, which are written before they are read.

#define ENTRY_WORDS (STATE_WORDS + 1)  // a state, and its count of rows

global uint *entry_words(sink_t sink, const launch_t *launch, index_t split, index_t output) {
  return sink.workspace + ((long)split * launch->outputs + output) * ENTRY_WORDS;
}

global uint *level_words(sink_t sink, const launch_t *launch, int level, index_t output) {
  const long table = (long)level * launch->tables + get_group_id(1);
  return entry_words(sink, launch, launch->tables, 0) +
         (table * launch->outputs + output) * STATE_WORDS;
}

// An entry's state moves up after every 32 rows, and each level moves up after 16 such moves. So
// the count of rows, read as digits, says which levels hold something.
uint level_digit(uint rows, int level) { return rows >> (5 + 4 * level) & 15; }

// Returns what an entry keeps of `state`, when up to 32 rows have raised its count to `after`.
state_t table_carry(sink_t sink, const launch_t *launch, index_t output, state_t state, uint before,
                    uint after) {
  if (LEVELS == 1 || before / 32 == after / 32) return state;
  int level = 0;
  for (; level_digit(after, level) == 0; ++level)
    state = op_combine(load_state(level_words(sink, launch, level, output)), state, launch->params);
  global uint *words = level_words(sink, launch, level, output);
  if (level_digit(before, level) > 0) state = op_combine(load_state(words), state, launch->params);
  store_state(words, state);
  return op_identity();
}

// Leaves the total of all levels in the entry.
void finish_entry(sink_t sink, const launch_t *launch, index_t output, state_t state, uint rows) {
  for (int level = 0; LEVELS > 1 && rows >> 5 >> 4 * level > 0; ++level) {
    if (level_digit(rows, level) == 0) continue;
    state = op_combine(load_state(level_words(sink, launch, level, output)), state, launch->params);
  }
  global uint *words = entry_words(sink, launch, get_group_id(1), output);
  store_state(words, state);
  words[STATE_WORDS] = rows;
}

// The first row of a split. The next split's is where it ends.
index_t first_row(const launch_t *launch, index_t split) {
  return min((long)split * launch->share, (long)launch->rows);
}
