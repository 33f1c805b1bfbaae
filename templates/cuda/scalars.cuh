typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef long ptrdiff_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;

#define cl_khr_fp64 1
#define cl_khr_int64_base_atomics 1
#define cl_khr_int64_extended_atomics 1
#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define __ENDIAN_LITTLE__ 1
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 0xffffffffU
#define LONG_MIN (-0x7fffffffffffffffL - 1)
#define LONG_MAX 0x7fffffffffffffffL
#define ULONG_MAX 0xffffffffffffffffUL
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define HUGE_VALF __builtin_bit_cast(float, 0x7f800000)
#define HUGE_VAL __builtin_bit_cast(double, 0x7ff0000000000000L)
#define NAN __builtin_bit_cast(float, 0x7fffffff)
#define MAXFLOAT 0x1.fffffep127f
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define FLT_RADIX 2
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_EXP 128
#define FLT_MIN_EXP (-125)
#define FLT_MAX_10_EXP 38
#define FLT_MIN_10_EXP (-37)
#define DBL_DIG 15
#define DBL_MANT_DIG 53
#define DBL_MAX_EXP 1024
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_10_EXP 308
#define DBL_MIN_10_EXP (-307)
#define M_E 2.718281828459045
#define M_E_F 2.718281828459045f
#define M_LOG2E 1.4426950408889634
#define M_LOG2E_F 1.4426950408889634f
#define M_LOG10E 0.4342944819032518
#define M_LOG10E_F 0.4342944819032518f
#define M_LN2 0.6931471805599453
#define M_LN2_F 0.6931471805599453f
#define M_LN10 2.302585092994046
#define M_LN10_F 2.302585092994046f
#define M_PI 3.141592653589793
#define M_PI_F 3.141592653589793f
#define M_PI_2 1.5707963267948966
#define M_PI_2_F 1.5707963267948966f
#define M_PI_4 0.7853981633974483
#define M_PI_4_F 0.7853981633974483f
#define M_SQRT2 1.4142135623730951
#define M_SQRT2_F 1.4142135623730951f
#define M_SQRT1_2 0.7071067811865476
#define M_SQRT1_2_F 0.7071067811865476f
#define M_1_PI 0.3183098861837907
#define M_1_PI_F 0.3183098861837907f
#define M_2_PI 0.6366197723675814
#define M_2_PI_F 0.6366197723675814f
#define M_2_SQRTPI 1.1283791670955126
#define M_2_SQRTPI_F 1.1283791670955126f

#define CLF_PRAGMA(text) _Pragma(#text)
#define CLF_UNROLL(count) CLF_PRAGMA(unroll count)

constexpr int CLK_LOCAL_MEM_FENCE = 1;
constexpr int CLK_GLOBAL_MEM_FENCE = 2;
__device__ inline void barrier(int fences) { __syncthreads(); }
__device__ inline void mem_fence(int fences) { __threadfence(); }

template <class T> __device__ size_t of_dimension(T all, uint d) {
  return d == 0 ? all.x : d == 1 ? all.y : all.z;
}

__device__ inline size_t get_local_id(uint d) { return of_dimension(threadIdx, d); }
__device__ inline size_t get_local_size(uint d) { return of_dimension(blockDim, d); }
__device__ inline size_t get_group_id(uint d) { return of_dimension(blockIdx, d); }
__device__ inline size_t get_num_groups(uint d) { return of_dimension(gridDim, d); }
__device__ inline size_t get_global_size(uint d) { return get_num_groups(d) * get_local_size(d); }

__device__ inline size_t get_global_id(uint d) {
  return get_group_id(d) * get_local_size(d) + get_local_id(d);
}

// A template with this parameter takes no vector.
template <class... T> using if_scalar = decltype((0 + ... + int(T())));

template <class T> __device__ T value_of(T x);
#define CLF_TYPE_OF(x) decltype(value_of(x))
template <class A, class B> using common = decltype(true ? A() : B());
template <class T> constexpr bool is_float = sizeof(T) >= 4 && T(0.5) != 0;

template <class To, class From> __device__ To same_bits(From x) {
  static_assert(sizeof(To) == sizeof(From), "as_TYPE needs a value of the same size");
  To result;
  memcpy(&result, &x, sizeof result);
  return result;
}

__device__ inline uchar to_unsigned(signed char x) { return x; }
__device__ inline ushort to_unsigned(short x) { return x; }
__device__ inline uint to_unsigned(int x) { return x; }
__device__ inline ulong to_unsigned(long x) { return x; }
template <class T> __device__ T to_unsigned(T x) { return x; }

template <class A, class B, if_scalar<A, B> = 0> __device__ common<A, B> min(A a, B b) {
  return common<A, B>(b) < common<A, B>(a) ? b : a;
}

template <class A, class B, if_scalar<A, B> = 0> __device__ common<A, B> max(A a, B b) {
  return common<A, B>(a) < common<A, B>(b) ? b : a;
}

__device__ inline float min(float a, float b) { return fminf(a, b); }
__device__ inline float max(float a, float b) { return fmaxf(a, b); }
__device__ inline double min(double a, double b) { return ::fmin(a, b); }
__device__ inline double max(double a, double b) { return ::fmax(a, b); }

template <class T, class A, class B, if_scalar<T, A, B> = 0>
__device__ auto clamp(T x, A low, B high) {
  using C = common<T, common<A, B>>;
  return min(max(C(x), C(low)), C(high));
}

template <class T, if_scalar<T> = 0> __device__ auto abs(T x) {
  static_assert(!is_float<T>, "abs takes an integer; use fabs");
  return decltype(to_unsigned(x))(x < 0 ? -to_unsigned(x) : x);
}

// C widens the result of `?:` to an int, and C++ does not. Where the width counts, a narrow argument
// is therefore refused.
template <class T> __device__ auto whole_word(T x) {
  static_assert(sizeof x >= 4, "through CUDA, this function takes only integers of 32 or 64 bits");
  return to_unsigned(x);
}

template <class T, if_scalar<T> = 0> __device__ T clz(T x) {
  return sizeof x == 8 ? __clzll(x) : __clz(whole_word(x));
}

template <class T, if_scalar<T> = 0> __device__ T popcount(T x) { return __popcll(whole_word(x)); }

template <class T, if_scalar<T> = 0> __device__ T rotate(T x, T count) {
  constexpr int last = 8 * sizeof x - 1;
  return whole_word(x) << (count & last) | whole_word(x) >> (-whole_word(count) & last);
}

template <class T, if_scalar<T> = 0> __device__ T mul_hi(T a, T b) {
  if constexpr (sizeof a == 8) return T(-1) < 0 ? __mul64hi(a, b) : __umul64hi(a, b);
  else return T(-1) < 0 ? __mulhi(a, b) : __umulhi(whole_word(a), b);
}

template <class T, if_scalar<T> = 0> __device__ int any(T x) { return x < 0; }
template <class T, if_scalar<T> = 0> __device__ int all(T x) { return x < 0; }
__device__ inline float nan(uint code) { return __int_as_float(0x7fffffff); }
__device__ inline double nan(ulong code) { return __longlong_as_double(0x7fffffffffffffffL); }
template <class A, class B> __device__ auto native_divide(A a, B b) { return a / b; }
template <class T> __device__ T native_recip(T x) { return 1 / x; }
template <class T, if_scalar<T> = 0> __device__ int isnan(T x) { return x != x; }
template <class T, if_scalar<T> = 0> __device__ int isfinite(T x) { return x - x == 0; }
template <class T, if_scalar<T> = 0> __device__ int isinf(T x) { return x == x && x - x != 0; }
__device__ inline int signbit(float x) { return __float_as_int(x) < 0; }
__device__ inline int signbit(double x) { return __double_as_longlong(x) < 0; }
__device__ inline float ldexp(float x, int n) { return ldexpf(x, n); }
__device__ inline double ldexp(double x, int n) { return ::ldexp(x, n); }
__device__ inline float pown(float x, int n) { return powf(x, n); }
__device__ inline double pown(double x, int n) { return ::pow(x, (double)n); }
__device__ inline float mad(float a, float b, float c) { return a * b + c; }
__device__ inline double mad(double a, double b, double c) { return a * b + c; }
__device__ inline float mix(float a, float b, float t) { return a + (b - a) * t; }
__device__ inline double mix(double a, double b, double t) { return a + (b - a) * t; }
__device__ inline float step(float edge, float x) { return !(x < edge); }
__device__ inline double step(double edge, double x) { return !(x < edge); }
__device__ inline float sign(float x) { return x != x ? 0 : x == 0 ? x : copysignf(1, x); }
__device__ inline double sign(double x) { return x != x ? 0 : x == 0 ? x : ::copysign(1.0, x); }

template <class A, class B, class C, if_scalar<A, B, C> = 0>
__device__ common<A, B> select(A a, B b, C second) {
  return second ? b : a;
}

// A float rounded to a whole number: to the nearest 'e'ven, to 'z'ero, 'p'ositive or 'n'egative.
template <char mode, class T> __device__ T to_whole(T x) {
  if constexpr (!is_float<T> || mode == 'z') return x;
  else if constexpr (mode == 'e') return sizeof x == 4 ? rintf(x) : ::rint((double)x);
  else return mode == 'p' ? ::ceil((double)x) : ::floor((double)x);
}

template <class To, class T> __device__ To saturate(T x) {
  constexpr To highest = ~0UL >> (64 - 8 * sizeof(To) + (To(-1) < 0)), lowest = ~highest;
  if constexpr (is_float<T>) return x != x ? 0 : x <= lowest ? lowest : x >= highest ? highest : To(x);
  else return x < 0 ? (x < (long)lowest ? lowest : To(x)) : ((ulong)x > highest ? highest : To(x));
}

template <class T, if_scalar<T> = 0> __device__ float convert_float_rtz(T x) {
  if constexpr (is_float<T> || sizeof x <= 4) return __double2float_rz(x);
  else return T(-1) < 0 ? __ll2float_rz(x) : __ull2float_rz(x);
}

struct half {
  ushort bits;
};

__device__ inline float vload_half(size_t i, const half *from) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(same_bits<ushort>(from[i])));
  return x;
}

__device__ inline void vstore_half_rte(float x, size_t i, half *to) {
  ushort bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  memcpy(to + i, &bits, sizeof bits);
}

// CUDA's atomics take `long long`, and most of them only unsigned.
__device__ inline auto as_cell(volatile int *at) { return (int *)at; }
__device__ inline auto as_cell(volatile uint *at) { return (uint *)at; }
__device__ inline auto as_cell(volatile long *at) { return (unsigned long long *)at; }
__device__ inline auto as_cell(volatile ulong *at) { return (unsigned long long *)at; }
__device__ inline auto as_ordered_cell(volatile long *at) { return (long long *)at; }
template <class T> __device__ auto as_ordered_cell(volatile T *at) { return as_cell(at); }

// OpenCL C takes a shift's count modulo the width, so in a user's code `a << b` becomes
// `a << shift_count() + b`, and `a <<= b` becomes `a <<= shift_count() = b`.
struct shift_count {
  long n = 0;
  __device__ constexpr shift_count operator+(long more) const { return {n + more}; }
  template <class V, class = decltype(V::at)> __device__ V operator+(V counts) const { return counts; }
  template <class V, class = decltype(V::at)> __device__ V operator=(V counts) const { return counts; }
  __device__ constexpr shift_count operator-(long less) const { return {n - less}; }
  __device__ constexpr shift_count operator=(long count) const { return {count}; }
  template <class T> friend __device__ constexpr auto operator<<(T x, shift_count count) {
    return x << (count.n & (8 * sizeof(+x) - 1));
  }
  template <class T> friend __device__ constexpr auto operator>>(T x, shift_count count) {
    return x >> (count.n & (8 * sizeof(+x) - 1));
  }
  template <class T> friend __device__ T operator<<=(T &x, shift_count count) { return x = x << count; }
  template <class T> friend __device__ T operator>>=(T &x, shift_count count) { return x = x >> count; }
};
