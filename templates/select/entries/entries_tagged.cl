// An entry is what the schedule sorts: a code, and below it a tag that tells equal elements apart.

typedef ulong entry_t;
entry_t entry_of(code_t code, uindex_t tag) { return (ulong)code << 32 | tag; }
code_t entry_code(entry_t e) { return e >> 32; }
uindex_t entry_tag(entry_t e) { return e; }
