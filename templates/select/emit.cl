void emit_quantile(sink_t sink, const launch_t *launch, index_t output, index_t job, seen_t seen,
                   long part, entry_t e, entry_t next) {
  const element_t value = element_of(seen.nan ? LAST_CODE : entry_code(e));
  const state_t state = selected(value, element_of(entry_code(next)), seen.nan ? 0 : part);
  put_value(sink, launch, output, launch->first_job + job, seen.count > 0 ? state : op_identity(), 1);
}

void emit_extreme(sink_t sink, const launch_t *launch, index_t output, index_t value, entry_t e) {
  const bool found = at_most(e, top_entry());
  const element_t element = element_of(entry_code(e));
  const state_t state = selected(element, element, entry_tag(e) >> launch->tag_shift);
  put_value(sink, launch, output, value, found ? state : op_identity(), found);
}
