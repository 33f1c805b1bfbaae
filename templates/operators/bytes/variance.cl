// The variance of bytes, or its root. The sums of the elements and of their squares are exact.

#define NAME_MERGE sum
typedef moments_params NAME_params;

typedef struct {
  long sum, squares;
} NAME_state;

NAME_state NAME_identity(void) { return (NAME_state){0, 0}; }

NAME_state NAME_map(value_t x, long index, moments_params params) {
  return (NAME_state){x, x * x};
}

NAME_state NAME_combine(NAME_state a, NAME_state b, moments_params params) {
  return (NAME_state){a.sum + b.sum, a.squares + b.squares};
}

NAME_state NAME_absorb(NAME_state s, const value_t x[TILE], const long index[TILE],
                       moments_params params) {
  int sum = 0;
  uint squares = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    sum += x[i];
    squares += x[i] * x[i];
  }
  return NAME_combine(s, (NAME_state){sum, squares}, params);
}

// count * squares - sum^2 is exact too. It takes 128 bits only for many elements.
result_t variance_finish(NAME_state s, long count, moments_params params) {
  const ulong whole = (ulong)count * s.squares, part = (ulong)s.sum * s.sum;
  acc_t spread = whole - part;
  if (count >= 1 << 24)
    spread += (mul_hi(count, s.squares) - mul_hi(s.sum, s.sum) - (whole < part)) * (acc_t)0x1p64f;
  return acc_divide(spread, count * fmax((acc_t)count - params.correction, 0));
}

result_t stddev_finish(NAME_state s, long count, moments_params params) {
  return sqrt(variance_finish(s, count, params));
}
