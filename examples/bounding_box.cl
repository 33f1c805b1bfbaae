// The area of the box around points (x, y), grown by a margin on each side.

typedef struct {
  float margin;
} bounding_box_params;

typedef struct {
  float2 low, high;
} bounding_box_state;

bounding_box_state bounding_box_identity(void) {
  return (bounding_box_state){(float2)INFINITY, (float2)-INFINITY};
}

bounding_box_state bounding_box_map(value0_t x, value1_t y, long index,
                                    bounding_box_params params) {
  const float2 point = {x, y};
  return (bounding_box_state){point, point};
}

bounding_box_state bounding_box_combine(bounding_box_state a, bounding_box_state b,
                                        bounding_box_params params) {
  return (bounding_box_state){fmin(a.low, b.low), fmax(a.high, b.high)};
}

result_t bounding_box_finish(bounding_box_state s, long count, bounding_box_params params) {
  const float2 size = s.high - s.low + 2 * params.margin;
  return size.x * size.y;
}
