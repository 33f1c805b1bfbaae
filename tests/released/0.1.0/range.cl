// The distance from the lowest element to the highest, plus a margin.

typedef struct {
  float margin;
} range_params;

typedef struct {
  acc_t low, high;
} range_state;

range_state range_identity(void) { return (range_state){INFINITY, -INFINITY}; }
range_state range_map(value_t x, long index, range_params params) { return (range_state){x, x}; }

range_state range_combine(range_state a, range_state b, range_params params) {
  return (range_state){min(a.low, b.low), max(a.high, b.high)};
}

result_t range_finish(range_state s, long count, range_params params) {
  return s.high - s.low + params.margin;
}
