// What the Lp norms share.

typedef struct {
  acc_t p, eps;
} norm_params;

// A sum of powers, held as sum * scale^p so that it neither overflows nor underflows.
typedef struct {
  acc_t scale, sum;
} scaled_t;

scaled_t scaled_zero(void) { return (scaled_t){norm_scale(0), 0}; }
acc_t scaled_root(scaled_t s, acc_t p) { return s.scale * norm_root(s.sum, p); }
acc_t scaled_power(acc_t x, acc_t scale, acc_t p) { return norm_power(norm_ratio(x, scale), p); }

scaled_t scaled_term(acc_t x, acc_t p) {
  return (scaled_t){norm_scale(x), scaled_power(x, norm_scale(x), p)};
}

// A sum of powers that is given whole. Its root may underflow, but only where the scale stays 1.
scaled_t scaled_total(acc_t total, acc_t p) {
  const scaled_t term = scaled_term(norm_root(total, p), p);
  return (scaled_t){term.scale, term.scale == 1 ? total : term.sum};
}

scaled_t scaled_add(scaled_t a, scaled_t b, acc_t p) {
  const acc_t scale = fmax(a.scale, b.scale);
  return (scaled_t){
      scale, a.sum * scaled_power(a.scale, scale, p) + b.sum * scaled_power(b.scale, scale, p)};
}

acc_t tile_powers(const value_t x[TILE], acc_t scale, acc_t p) {
  acc_t sum = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) sum += scaled_power(acc_abs(x[i]), scale, p);
  return sum;
}

scaled_t scaled_add_tile(scaled_t s, const value_t x[TILE], acc_t p) {
  acc_t largest = s.scale;
#pragma unroll
  for (int i = 0; i < TILE; ++i) largest = acc_raise(largest, acc_abs(x[i]));
  const acc_t scale = norm_scale(largest);
  return (scaled_t){scale, s.sum * scaled_power(s.scale, scale, p) + tile_powers(x, scale, p)};
}
