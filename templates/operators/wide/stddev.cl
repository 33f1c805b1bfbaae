// The standard deviation, by the moments of x / scale. The scale is that of the largest magnitude,
// so no square overflows, and those that underflow are too small to matter.

typedef moments_params NAME_params;

typedef struct {
  moments_t moments;
  acc_t scale;
} NAME_state;

// A number whose scale is the larger of the scales of a and b. In f64 a GPU compares exponents much
// faster than whole values.
acc_t NAME_larger(acc_t a, acc_t b) {
  if (sizeof(acc_t) == 4) return acc_raise(a, fabs(b));
  return as_acc(max(as_acc_bits(a), as_acc_bits(b) & as_acc_bits((acc_t)INFINITY)));
}

// The moments at another scale.
moments_t NAME_rescale(NAME_state s, acc_t scale) {
  const acc_t ratio = s.scale * acc_inverse(scale);
  const moments_t m = s.moments;
  return (moments_t){m.count, m.pivot * ratio, m.mean * ratio, m.squares * ratio * ratio};
}

NAME_state NAME_identity(void) { return (NAME_state){moments_zero(), ACC_TINY}; }

NAME_state NAME_map(value_t x, long index, moments_params params) {
  const acc_t scale = acc_scale(x);
  return (NAME_state){moments_of(x * acc_inverse(scale)), scale};
}

NAME_state NAME_combine(NAME_state a, NAME_state b, moments_params params) {
  const acc_t scale = NAME_larger(a.scale, b.scale);
  return (NAME_state){moments_add(NAME_rescale(a, scale), NAME_rescale(b, scale)), scale};
}

NAME_state NAME_absorb(NAME_state s, const value_t x[TILE], const long index[TILE],
                       moments_params params) {
  acc_t largest = s.scale;
#pragma unroll
  for (int i = 0; i < TILE; ++i) largest = NAME_larger(largest, x[i]);
  const acc_t scale = acc_scale(largest);
  const moments_t tile = moments_of_tile(x, acc_inverse(scale));
  return (NAME_state){moments_add(NAME_rescale(s, scale), tile), scale};
}

result_t NAME_finish(NAME_state s, long count, moments_params params) {
  return s.scale * sqrt(moments_variance(s.moments, count, params));
}

typedef moments_t NAME_plain;

NAME_state NAME_from_plain(NAME_plain moments) {
  const acc_t scale = acc_scale(fmax(fabs(moments.pivot), sqrt(moments.squares)));
  return (NAME_state){NAME_rescale((NAME_state){moments, 1}, scale), scale};
}
