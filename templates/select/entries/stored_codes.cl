// A quantile's candidates are only codes.
typedef stored_code_t stored_t;
stored_t to_stored(entry_t e) { return entry_code(e); }

entry_t from_stored(const launch_t *launch, stored_t code, index_t position) {
  return entry_of(code, (uindex_t)position << launch->tag_shift);
}
