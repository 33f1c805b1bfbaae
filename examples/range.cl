// The largest element less the smallest.

typedef struct {
  acc_t low, high;
} range_state;

range_state range_identity(void) { return (range_state){acc_highest(), acc_lowest()}; }
range_state range_map(value_t x, long index) { return (range_state){x, x}; }

range_state range_combine(range_state a, range_state b) {
  return (range_state){acc_min(a.low, b.low), acc_max(a.high, b.high)};
}

result_t range_finish(range_state s, long count) { return s.high - s.low; }
