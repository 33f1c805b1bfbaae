// A driver's exp and log have branches, which keep a loop from becoming vector code. These have
// none, and are as accurate as OpenCL asks. On a CPU that has f64, every call on a scalar goes to them.

// x is twos * log(2) + r. The power of two comes in two factors, so that it may be subnormal.
float exp_f32(float x) {
  x = x < -104 ? -104 : x;
  x = x > 89 ? 89 : x;
  const float rounder = 0x1.8p23f, shifted = x * M_LOG2E_F + rounder, twos = shifted - rounder;
  const float r = (x - twos * 0x1.62e4p-1f) - twos * 0x1.7f7d1cp-20f;
  const float high = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
  const float series = 1 + r * (1 + r * (0.5f + r * (1.0f / 6 + r * high)));
  const uint both = as_uint(shifted) + 2 * 127, one = both / 2;
  return series * as_float(one << 23) * as_float((both - one) << 23);
}

double exp_f64(double x) {
  x = x < -746 ? -746 : x;
  x = x > 710 ? 710 : x;
  const double rounder = 0x1.8p52, shifted = x * M_LOG2E + rounder, twos = shifted - rounder;
  const double r = (x - twos * 0x1.62e42feep-1) - twos * 0x1.a39ef35793c76p-33;
  double factorial = 6227020800, series = 1 / factorial;
#pragma unroll
  for (int n = 13; n > 0; --n) series = 1 / (factorial /= n) + r * series;
  const ulong both = as_ulong(shifted) + 2 * 1023, one = both / 2;
  return series * as_double(one << 52) * as_double((both - one) << 52);
}

// x is 2^twos * (1 + f), and log(1 + f) is twice the inverse hyperbolic tangent of s.
float log_f32(float x) {
  const int bits = as_int(x < FLT_MIN ? x * 0x1p24f : x);
  const int shift = (int)(as_uint(bits) - as_uint(M_SQRT1_2_F)) >> 23;
  const float twos = shift - (x < FLT_MIN ? 24 : 0), f = as_float(bits - ((uint)shift << 23)) - 1;
  const float s = f / (2 + f), z = s * s;
  const float rest = z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
  const float finite = twos * 0x1.62e4p-1f + (f - (s * (f - rest) - twos * 0x1.7f7d1cp-20f));
  return ((x > 0) & (x < INFINITY)) ? finite : (x == 0 ? -INFINITY : (x < 0 ? NAN : x));
}

double log_f64(double x) {
  const ulong bits = as_ulong(x < DBL_MIN ? x * 0x1p53 : x);
  const int shift = (int)((bits - as_ulong(M_SQRT1_2)) >> 32) >> 20;
  const double twos = shift - (x < DBL_MIN ? 53 : 0), f = as_double(bits - ((ulong)shift << 52)) - 1;
  const double s = f / (2 + f), z = s * s;
  double rest = 2.0 / 21 * z;
#pragma unroll
  for (int n = 19; n > 1; n -= 2) rest = z * (2.0 / n + rest);
  const double finite =
      twos * 0x1.62e42feep-1 + (f - (s * (f - rest) - twos * 0x1.a39ef35793c76p-33));
  return ((x > 0) & (x < INFINITY)) ? finite : (x == 0 ? -INFINITY : (x < 0 ? NAN : x));
}

// The second term puts back what the addition rounded away.
float log1p_f32(float x) {
  const float sum = 1 + x, lost = (x - (sum - 1)) / sum;
  return x == 0 ? x : log_f32(sum) + (lost == lost ? lost : 0);
}

double log1p_f64(double x) {
  const double sum = 1 + x, lost = (x - (sum - 1)) / sum;
  return x == 0 ? x : log_f64(sum) + (lost == lost ? lost : 0);
}

// Vectors go to the driver's own function.
#define BY_TYPE(x, of_f32, of_f64, of_others) ({                  \
  __auto_type cpu_argument = (x);                                 \
  _Generic(cpu_argument, float: of_f32(*(float *)&cpu_argument),  \
           double: of_f64(*(double *)&cpu_argument), default: of_others(cpu_argument)); })

#define cpu_exp(...) BY_TYPE((__VA_ARGS__), exp_f32, exp_f64, exp)
#define cpu_log(...) BY_TYPE((__VA_ARGS__), log_f32, log_f64, log)
#define cpu_log1p(...) BY_TYPE((__VA_ARGS__), log1p_f32, log1p_f64, log1p)
