// Reads a record of format 1, whose state is plain where this kernel's is wide.
record_t read_record(const global uint *records, long number) {
  const global uint *words = records + number * PLAIN_RECORD_WORDS;
  const long count = *(const global long *)words;
  if (count == 0) return (record_t){0, op_identity()};
  union {
    uint words[(sizeof(plain_t) + 3) / 4];
    plain_t state;
  } stored;
  for (int w = 0; w < (int)(sizeof(plain_t) + 3) / 4; ++w) stored.words[w] = words[2 + w];
  return (record_t){count, from_plain(stored.state)};
}
