// A partial result holds each output's extremes so far as a sorted list of records. A work-item merges
// another such list into it, from the back, and so in place.

typedef char scratch_t;
typedef char lists_t;

entry_t record_entry(record_t record) {
  return entry_if(record.count > 0, entry_of(code_of(state_element(record.state)), state_place(record.state)));
}

long own_number(const launch_t *launch, index_t output, index_t value) {
  const index_t number = launch->results.origin + locate_output(launch, value * launch->outputs + output).out;
  return find_places(&launch->results, number).at[0];
}

void merge_list(global uint *own, const global uint *other, const launch_t *launch, index_t output) {
  index_t mine = 0, theirs = 0;  // how many of each list stay
  while (mine + theirs < launch->values) {
    const entry_t a = record_entry(load_record(own, own_number(launch, output, mine)));
    const bool first = at_most(a, record_entry(load_record(other, theirs)));
    mine += first;
    theirs += !first;
  }
  while (theirs > 0) {
    const record_t a = load_record(own, own_number(launch, output, max(mine, (index_t)1) - 1));
    const record_t b = load_record(other, theirs - 1);
    const bool second = mine == 0 || at_most(record_entry(a), record_entry(b));
    const record_t last = second ? b : a;
    store_record(own, own_number(launch, output, mine + theirs - 1), last.state, last.count);
    mine -= !second;
    theirs -= second;
  }
}

void select_blocks(source_t src, sink_t sink, const launch_t *launch, lists_t lists,
                   local scratch_t *scratch) {
  for (index_t block = get_group_id(0); block < launch->blocks; block += get_num_groups(0)) {
    const index_t first = block * launch->block_outputs;
    const index_t end = first + min(launch->block_outputs, launch->outputs - first);
    for (index_t output = first + get_local_id(0); output < end; output += GROUP_SIZE) {
      for (index_t row = 0; row < launch->positions; ++row) {
        const long list = (long)row * launch->outputs + locate_output(launch, output).src;
        const global uint *other = (const global uint *)src + launch->lists_start;
        merge_list((global uint *)sink.dst0, other + list * launch->values * RECORD_WORDS, launch, output);
      }
    }
  }
}
