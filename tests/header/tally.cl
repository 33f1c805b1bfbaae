// Two fields that merge by sums: the elements' total, and their number.

#define tally_MERGE sum

typedef struct {
  int total, count;
} tally_state;

tally_state tally_identity(void) { return (tally_state){0, 0}; }
tally_state tally_map(value_t x, long index) { return (tally_state){x, 1}; }
result_t tally_finish(tally_state s, long count) { return 10000L * s.total + s.count; }

tally_state tally_combine(tally_state a, tally_state b) {
  return (tally_state){a.total + b.total, a.count + b.count};
}
