// An operator that sums one construct of OpenCL C, which the parameter `which` chooses. Each is one
// that C++ spells otherwise, or gives another meaning.

#define constructs_V float2
#define constructs_ORIGIN (3.0f, 4.0f)
typedef int4 constructs_quad;

typedef struct {
  int which;
} constructs_params;

typedef struct {
  double total;
} constructs_state;

constant int constructs_table[] = {2, 3, 5, 7};
constant float constructs_huge = INFINITY;

#define constructs_BITS 3
#define constructs_SIZE (1 << constructs_BITS)
#if constructs_SIZE != 8 || __OPENCL_C_VERSION__ >= CL_VERSION_2_0 || FLT_MANT_DIG != 24
#error "a macro has another value"
#endif

static inline float constructs_second(float2 v) { return v.y - 100 * v.x; }

double constructs_vectors(int which, int n) {
  const float x = n;
  float4 v = (float4)(x, (float2)(2, -3), 4.5f);
  switch (which) {
    case 0: return constructs_second((float2)(x, 2));
    case 1: return constructs_second((constructs_V)(x, 2) + (float2)constructs_ORIGIN);
    case 2: return constructs_second((float2)-x * 2);
    case 3: return dot(v.xyz, v.wzy) + v.lo.y + v.odd.x + v.s31.x + v.hi.s1;
    case 4: return (v < x).z + (v > 0).w * 10 + any(v == x) * 100 + all(v > 0) * 1000;
    case 5: return select(v, -v, isnan(v / 0 * 0)).y + fmin(v, 1).w + clamp(v, 0.0f, 3.0f).x;
    case 6: return convert_int4_sat_rte(v * 1e9f).w + convert_char4_sat(v * 50).z;
    case 7: return ((constructs_quad)(n, 1, 2, 3) << (n + 30)).y + ((int2)(1, 2) << (int2)(n, 33)).y + ((uchar2)(200) + (uchar)100).x;
    case 8: return sizeof(float3) + sizeof(char2) + as_int2(as_ulong((int2)(n, 9))).y;
    case 9: return length((float2)(3, 4)) + cross(v, v.yzxw).z;
  }
  v.x += 1;
  v *= v;
  return v.x + v.s3;
}

double constructs_scalars(int which, int n) {
  int class = n, new = 1;
  uint bits = 0x80000001;
  const char small = -n;
  switch (which) {
    case 11: return (bits << (n + 31)) + (double)(bits >> n + 30) + (1L << 64 + n);
    case 12: return (bits <<= n > 0 ? 33 : 2), bits >>= 1 | 32;
    case 13: return abs(INT_MIN + n) + (double)abs(small) + small;
    case 14: return clz((int)small) + clz((long)n) + popcount(-n) + any(small) + rotate(bits, (uint)n);
    case 15: return convert_uchar_sat(-n) + convert_short_sat(40000 * n) + convert_int_rtn(-1.5f);
    case 16: return mul_hi(-n, INT_MAX) + mul_hi((ulong)n << 62, 16UL);
    case 17: return constructs_table[class & 3] + new + (int)(1.5f, 2.5f);
    case 18: return convert_ulong_sat_rte(2.5f * n) + convert_long_sat(NAN * n < 0) + sign(-1.0f * n);
  }
  return isinf(constructs_huge / n) + 2 * isfinite(1.0f / n) + 4 * signbit(-0.0f * n) + round(n + 0.5f);
}

constructs_state constructs_identity(void) { return (constructs_state){0}; }

constructs_state constructs_map(value_t x, long index, constructs_params p) {
  return (constructs_state){.total = p.which <= 10 ? constructs_vectors(p.which, x)
                                                   : constructs_scalars(p.which, x)};
}

constructs_state constructs_combine(constructs_state a, constructs_state b, constructs_params p) {
  return (constructs_state){a.total + b.total};
}

result_t constructs_finish(constructs_state s, long count, constructs_params p) { return s.total; }
