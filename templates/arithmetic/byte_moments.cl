// What variance and stddev share, for bytes: the sums of the elements and of their squares are
// exact.

typedef struct {
  long sum, squares;
} byte_sums_t;

byte_sums_t byte_sums_zero(void) { return (byte_sums_t){0, 0}; }
byte_sums_t byte_sums_of(int x) { return (byte_sums_t){x, x * x}; }

byte_sums_t byte_sums_add(byte_sums_t a, byte_sums_t b) {
  return (byte_sums_t){a.sum + b.sum, a.squares + b.squares};
}

byte_sums_t byte_sums_add_tile(byte_sums_t s, const value_t x[TILE]) {
  int sum = 0;
  uint squares = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    sum += x[i];
    squares += x[i] * x[i];
  }
  return byte_sums_add(s, (byte_sums_t){sum, squares});
}

// count * squares - sum^2 is exact too. It takes 128 bits only for many elements.
acc_t byte_sums_variance(byte_sums_t s, long count, moments_params params) {
  const ulong whole = (ulong)count * s.squares, part = (ulong)s.sum * s.sum;
  acc_t spread = whole - part;
  if (count >= 1 << 24)
    spread += (mul_hi(count, s.squares) - mul_hi(s.sum, s.sum) - (whole < part)) * (acc_t)0x1p64f;
  return acc_divide(spread, count * fmax((acc_t)count - params.correction, 0));
}
