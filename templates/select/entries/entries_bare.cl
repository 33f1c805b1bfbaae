// An entry is what the schedule sorts. Here it is only a code, so entries can be equal.

typedef code_t entry_t;
entry_t entry_of(code_t code, uindex_t tag) { return code; }
code_t entry_code(entry_t e) { return e; }
uindex_t entry_tag(entry_t e) { return 0; }
