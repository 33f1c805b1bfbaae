// The candidates for extremes keep their tags.
typedef entry_t stored_t;
stored_t to_stored(entry_t e) { return e; }
entry_t from_stored(const launch_t *launch, stored_t e, index_t position) { return e; }
