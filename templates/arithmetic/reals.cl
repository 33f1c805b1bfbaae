// Finishing a binned sum in integer arithmetic, which is the same on every device.

// mantissa * 2^exponent. The mantissa is 0 or has 60 bits, and is odd if bits were lost below it.
typedef struct {
  long mantissa;
  int exponent;
} real_t;

real_t real_of(long mantissa, int exponent) {
  const ulong size = abs(mantissa);
  const int excess = size == 0 ? 0 : 4 - (int)clz(size);
  const long kept = excess <= 0 ? size << -excess : size >> excess | (size << (64 - excess) != 0);
  return (real_t){mantissa < 0 ? -kept : kept, exponent + excess};
}

real_t real_of_float(acc_t x) {
  const term_t term = term_of(x);
  return real_of((long)(term.high * (acc_t)0x1p60f), term.exponent - 60);
}

// In units of 2^exponent, which are not below its own by more than 2 bits.
long real_in_units(real_t x, int exponent) {
  const long size = abs(x.mantissa) << 2;
  const int shift = clamp(exponent + 2 - x.exponent, 0, 63);
  const long kept = size >> shift | (size >> shift << shift != size);
  return x.mantissa < 0 ? -kept : kept;
}

real_t real_add(real_t a, real_t b) {
  if ((a.mantissa == 0) | (b.mantissa == 0)) return a.mantissa == 0 ? b : a;
  const int exponent = max(a.exponent, b.exponent) - 2;
  return real_of(real_in_units(a, exponent) + real_in_units(b, exponent), exponent);
}

real_t real_negate(real_t x) { return (real_t){-x.mantissa, x.exponent}; }

// The divisor is above 0. Without its trailing zeros, a count leaves room for many bits at a step.
real_t real_divide(real_t a, real_t b) {
  const int zeros = 63 - (int)clz(b.mantissa & -b.mantissa);
  const ulong divisor = b.mantissa >> zeros;
  ulong rest = abs(a.mantissa);
  long quotient = 0;
#pragma unroll 1
  for (int left = 61 - zeros, bits = min(left, 4); left > 0; bits = min(left, (int)clz(divisor))) {
    const ulong digits = (rest << bits) / divisor;
    rest = (rest << bits) - digits * divisor;
    quotient = (quotient << bits) + digits;
    left -= bits;
  }
  quotient |= rest != 0;
  return real_of(a.mantissa < 0 ? -quotient : quotient, a.exponent - b.exponent - 61);
}

// Of one that is not negative.
real_t real_root(real_t x) {
  const int odd = x.exponent & 1;
  ulong digits = (ulong)x.mantissa << (2 + odd);
  long root = 0, rest = 0;
#pragma unroll 1
  for (int bit = 0; bit < 60; ++bit, digits <<= 2) {
    rest = 4 * rest + (long)(digits >> 62);
    const bool goes = rest > 4 * root;
    rest -= goes ? 4 * root + 1 : 0;
    root = 2 * root + goes;
  }
  return real_of(root | (rest != 0), (x.exponent - odd - 2 - 56) / 2);
}

// To nearest, ties to even.
acc_t real_to_float(real_t x) {
  if (x.mantissa == 0) return 0;
  const int field = x.exponent + 59 + ACC_BIAS;
  const int shift = min(60 - ACC_DIGITS + max(1 - field, 0), 62);
  const ulong size = abs(x.mantissa);
  const ulong rounded = (size + ((1UL << (shift - 1)) - 1) + (size >> shift & 1)) >> shift;
  // The leading bit, and any carry out of it, add to the exponent's field.
  acc_bits_t bits =
      ((acc_bits_t)(clamp(field, 1, 2 * ACC_BIAS) - 1) << FRACTION_BITS) + rounded;
  if (field > 2 * ACC_BIAS) bits = as_acc_bits((acc_t)INFINITY);
  return as_acc(bits | (x.mantissa < 0 ? as_acc_bits((acc_t)-0.0f) : 0));
}

// A long number is limbs of BIN_BITS, lowest first. Three more than the bins take their carries.
#define LIMBS (BINS + 3)

// Carries, and leaves the magnitude. Returns whether the number was negative.
bool limbs_carry(long limbs[], int count) {
  bool negative = false;
#pragma unroll 1
  for (int pass = 0; pass < 1 + negative; ++pass) {
    long carry = 0;
#pragma unroll 1
    for (int i = 0; i < count; ++i) {
      carry += pass == 0 ? limbs[i] : -limbs[i];
      limbs[i] = i + 1 < count ? carry & ((1 << BIN_BITS) - 1) : carry;
      carry >>= BIN_BITS;
    }
    negative |= limbs[count - 1] < 0;
  }
  return negative;
}

// Changes the limbs, whose lowest counts in units of 2^exponent.
real_t real_of_limbs(long limbs[], int count, int exponent) {
  const bool negative = limbs_carry(limbs, count);
  long mantissa = 0;
  int left = count * BIN_BITS;
#pragma unroll 1
  for (int i = count - 1; i >= 0; --i) {
    const int room = i + 1 == count ? BIN_BITS : clamp((int)clz(mantissa) - 2, 0, BIN_BITS);
    mantissa = mantissa << room | limbs[i] >> (BIN_BITS - room);
    mantissa |= (limbs[i] & ((1 << (BIN_BITS - room)) - 1)) != 0;
    left -= room;
  }
  return real_of(negative ? -mantissa : mantissa, exponent + left);
}

// Returns the exponent of the lowest limb.
int binned_limbs(binned_t s, long limbs[LIMBS]) {
#pragma unroll
  for (int i = 0; i < LIMBS; ++i) limbs[i] = i < BINS ? s.bins[max(BINS - 1 - i, 0)] : 0;
  return BIN_BITS * (s.top - BINS + 1) - BIN_ORIGIN;
}

real_t binned_value(binned_t s) {
  long limbs[LIMBS];
  const int exponent = binned_limbs(s, limbs);
  return real_of_limbs(limbs, LIMBS, exponent);
}

// `finite` is the result if the sum met no infinity or NaN.
acc_t binned_result(binned_t s, real_t finite) {
  if (s.infinities == 0) return real_to_float(finite);
  return s.infinities == 3 ? NAN : (s.infinities == 1 ? INFINITY : -INFINITY);
}
