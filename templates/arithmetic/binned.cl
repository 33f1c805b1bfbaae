// A sum whose additions are associative. Each term is cut into digits of 20 bits, on a grid of bins
// that no data moves. A bin adds its digits as integers, and carries nothing to the next. Only the
// BINS from the largest term's downwards are kept, so what is dropped does not depend on the order.
//
// The float operations here are all exact, or round to a digit, so every device gives the same bits
// and contraction changes none.

#define BIN_BITS 20
#define FRACTION_BITS (ACC_DIGITS - 1)

// Bin j counts in units of 2^(BIN_BITS * j - BIN_ORIGIN). The first is below every product.
#define BIN_ORIGIN (ACC_DIGITS > 24 ? 2200 : 320)

typedef struct {
  int top;        // the number of the first of `bins`
  int infinities; // 1 for a positive one, 2 for a negative one, and both for NaN
  long bins[BINS];
} binned_t;

// (high + low) * 2^exponent, where `high` is below 1.
typedef struct {
  acc_t high, low;
  int exponent, infinities;
} term_t;

// Reads the bits, so that a device that flushes subnormals keeps them too.
term_t term_of(acc_t x) {
  const acc_bits_t one = 1, bits = as_acc_bits(x), sign = bits & one << (8 * sizeof bits - 1);
  const int field = (bits ^ sign) >> FRACTION_BITS;
  const acc_bits_t fraction = bits & ((one << FRACTION_BITS) - 1);
  const int shift = field > 0 ? 0 : (int)clz(fraction) - (int)(8 * sizeof bits - ACC_DIGITS);
  const acc_t high =
      as_acc(sign | as_acc_bits((acc_t)0.5f) | (fraction << shift & ((one << FRACTION_BITS) - 1)));
  const int infinities = field <= 2 * ACC_BIAS ? 0 : (fraction != 0 ? 3 : (sign != 0 ? 2 : 1));
  if ((bits == sign) | (infinities != 0)) return (term_t){0, 0, -BIN_ORIGIN, infinities};
  return (term_t){high, 0, max(field, 1) - shift - ACC_BIAS + 1, 0};
}

// Unrounded.
term_t product_of(acc_t x, acc_t y) {
  const term_t a = term_of(x), b = term_of(y);
  const acc_t high = a.high * b.high;
  if (high != 0) return (term_t){high, fma(a.high, b.high, -high), a.exponent + b.exponent, 0};
  const bool has_zero =
      ((a.high == 0) & (a.infinities == 0)) | ((b.high == 0) & (b.infinities == 0));
  const bool is_nan = has_zero | (a.infinities == 3) | (b.infinities == 3);
  const int infinities = is_nan ? 3 : (signbit(x) != signbit(y) ? 2 : 1);
  return (term_t){0, 0, -BIN_ORIGIN, (a.infinities | b.infinities) != 0 ? infinities : 0};
}

binned_t binned_zero(void) { return (binned_t){0, 0, {0}}; }

// Moves the bins up until the first is `top`.
binned_t binned_raise(binned_t s, int top) {
#pragma unroll 1
  for (int moves = min(top - s.top, BINS); moves > 0; --moves) {
#pragma unroll
    for (int k = BINS - 1; k > 0; --k) s.bins[k] = s.bins[k - 1];
    s.bins[0] = 0;
  }
  s.top = max(s.top, top);
  return s;
}

binned_t binned_add(binned_t a, binned_t b) {
  a = binned_raise(a, b.top);
  b = binned_raise(b, a.top);
#pragma unroll
  for (int k = 0; k < BINS; ++k) a.bins[k] += b.bins[k];
  a.infinities |= b.infinities;
  return a;
}

// Adds the digits of `x`, which is in units of the first bin and below half of the next one's. A
// float so large that its last place is a bin's unit rounds the rest to a digit. The caller knows
// that so many leading digits are `zeros`.
void add_digits(int digits[BINS], acc_t x, int zeros) {
#pragma unroll
  for (int k = 0; k < BINS; ++k) {
    if (k < zeros) continue;
    const acc_t rounder = (acc_t)1.5f * acc_two_to(FRACTION_BITS - BIN_BITS * k);
    const acc_t rounded = x + rounder;
    digits[k] += (int)(as_acc_bits(rounded) - as_acc_bits(rounder));
    x -= rounded - rounder;
  }
}

binned_t binned_add_digits(binned_t s, const int digits[BINS]) {
#pragma unroll
  for (int k = 0; k < BINS; ++k) s.bins[k] += digits[k];
  return s;
}

binned_t binned_add_term(binned_t s, term_t term) {
  s = binned_raise(s, (term.exponent + BIN_ORIGIN) / BIN_BITS);
  const acc_t scale =
      acc_two_to(max(term.exponent + BIN_ORIGIN - BIN_BITS * s.top, -BIN_BITS * BINS));
  int digits[BINS] = {0};
  add_digits(digits, term.high * scale, 0);
  add_digits(digits, term.low * scale, 0);
  s.infinities |= term.infinities;
  return binned_add_digits(s, digits);
}

// Whether the bins lie so far within the floats' range that one scale serves all terms.
bool binned_is_moderate(int top) {
  const int unit = BIN_BITS * top - BIN_ORIGIN;
  return (unit - BIN_BITS * (BINS - 1) > 2 - ACC_BIAS) & (unit + BIN_BITS < ACC_BIAS);
}

bool binned_fit(int top, const acc_t x[TILE]) {
  bool fit = binned_is_moderate(top);
  const acc_t limit = acc_two_to(BIN_BITS * (top + 1) - 1 - BIN_ORIGIN);
#pragma unroll
  for (int i = 0; i < TILE; ++i) fit &= fabs(x[i]) < limit;
  return fit;
}

// Nearly every tile fits the bins that earlier ones chose, and then takes no branch for each
// element.
binned_t binned_add_tile(binned_t s, const acc_t x[TILE]) {
  bool fits = binned_fit(s.top, x);
  if (!fits) {
    acc_bits_t largest = 0;
#pragma unroll
    for (int i = 0; i < TILE; ++i) largest = max(largest, as_acc_bits(x[i]) << 1 >> 1);
    if (largest == 0) return s;
    s = binned_raise(s, (term_of(as_acc(largest)).exponent + BIN_ORIGIN) / BIN_BITS);
    fits = binned_fit(s.top, x);
  }
  if (!fits) {
    acc_t copy[TILE];  // so that only this side needs the tile in memory
#pragma unroll
    for (int i = 0; i < TILE; ++i) copy[i] = x[i];
#pragma unroll 1
    for (int i = 0; i < TILE; ++i) s = binned_add_term(s, term_of(copy[i]));
    return s;
  }
  const acc_t scale = acc_two_to(BIN_ORIGIN - BIN_BITS * s.top);
  int digits[BINS] = {0};
#pragma unroll
  for (int i = 0; i < TILE; ++i) add_digits(digits, x[i] * scale, 0);
  return binned_add_digits(s, digits);
}

// The exponent that product_of gives for normal numbers. For others this one is no lower.
int product_exponent(acc_t x, acc_t y) {
  const int x_field = as_acc_bits(x) << 1 >> ACC_DIGITS, y_field = as_acc_bits(y) << 1 >> ACC_DIGITS;
  return x_field + y_field - 2 * (ACC_BIAS - 1);
}

// Whether plain products give the digits that product_of would. No factor may be so large that its
// product with a subnormal number, which a device may flush, has a digit.
bool products_fit(int top, const acc_t x[TILE], const acc_t y[TILE]) {
  const int unit = BIN_BITS * top - BIN_ORIGIN;
  const acc_t limit = acc_two_to(min(unit - BIN_BITS * (BINS - 1) + ACC_BIAS - 2, ACC_BIAS));
  bool fit = binned_is_moderate(top);
  int largest = -BIN_ORIGIN;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    fit &= (fabs(x[i]) < limit) & (fabs(y[i]) < limit);
    largest = max(largest, product_exponent(x[i], y[i]));
  }
  return fit & (largest < unit + BIN_BITS);
}

// As binned_add_tile, for unrounded products.
binned_t binned_add_products(binned_t s, const acc_t x[TILE], const acc_t y[TILE]) {
  bool fits = products_fit(s.top, x, y);
  if (!fits) {
    int largest = -BIN_ORIGIN;
#pragma unroll
    for (int i = 0; i < TILE; ++i) {
      const bool normal = (fabs(x[i]) >= ACC_TINY) & (fabs(x[i]) < INFINITY) &
                          (fabs(y[i]) >= ACC_TINY) & (fabs(y[i]) < INFINITY);
      largest = normal ? max(largest, product_exponent(x[i], y[i])) : largest;
    }
    s = binned_raise(s, (largest + BIN_ORIGIN) / BIN_BITS);
    fits = products_fit(s.top, x, y);
  }
  if (!fits) {
    acc_t copy[2 * TILE];
#pragma unroll
    for (int i = 0; i < 2 * TILE; ++i) copy[i] = i < TILE ? x[i % TILE] : y[i % TILE];
#pragma unroll 1
    for (int i = 0; i < TILE; ++i) s = binned_add_term(s, product_of(copy[i], copy[TILE + i]));
    return s;
  }
  const acc_t scale = acc_two_to(BIN_ORIGIN - BIN_BITS * s.top);
  int digits[BINS] = {0};
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    const acc_t high = x[i] * y[i];
    add_digits(digits, high * scale, 0);
    add_digits(digits, fma(x[i], y[i], -high) * scale, FRACTION_BITS / BIN_BITS);
  }
  return binned_add_digits(s, digits);
}
