// What variance and stddev share, for bytes: the sums of the elements and of their squares are
// exact.

typedef struct {
  acc_t correction;
} moments_params;

typedef struct {
  long sum, squares;
} moments_t;

moments_t moments_zero(void) { return (moments_t){0, 0}; }
moments_t moments_of(int x) { return (moments_t){x, x * x}; }

moments_t moments_add(moments_t a, moments_t b) {
  return (moments_t){a.sum + b.sum, a.squares + b.squares};
}

moments_t moments_add_tile(moments_t s, const value_t x[TILE]) {
  int sum = 0;
  uint squares = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    sum += x[i];
    squares += x[i] * x[i];
  }
  return moments_add(s, (moments_t){sum, squares});
}

// count * squares - sum^2 is exact too. It takes 128 bits only for many elements.
acc_t moments_variance(moments_t s, long count, moments_params params) {
  const ulong whole = (ulong)count * s.squares, part = (ulong)s.sum * s.sum;
  acc_t spread = whole - part;
  if (count >= 1 << 24)
    spread += (mul_hi(count, s.squares) - mul_hi(s.sum, s.sum) - (whole < part)) * (acc_t)0x1p64f;
  return acc_divide(spread, count * fmax((acc_t)count - params.correction, 0));
}
