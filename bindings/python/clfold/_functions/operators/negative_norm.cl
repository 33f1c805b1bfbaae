// The norm of a negative order. The terms are relative to the smallest magnitude, so none overflows.
#define negative_norm_FRACTIONAL

typedef struct {
  acc_t power;
} negative_norm_params;

typedef struct {
  acc_t least, total;
} negative_norm_state;

negative_norm_state negative_norm_identity(void) { return (negative_norm_state){acc_highest(), 0}; }

negative_norm_state negative_norm_map(value_t x, long index, negative_norm_params params) {
  return (negative_norm_state){acc_abs(x), 1};
}

acc_t negative_norm_rescaled(negative_norm_state s, acc_t least, acc_t power) {
  return s.least == least ? s.total : s.total * pow(s.least / least, power);
}

negative_norm_state negative_norm_combine(negative_norm_state a, negative_norm_state b,
                                          negative_norm_params params) {
  const acc_t least = acc_min(a.least, b.least);
  return (negative_norm_state){least, negative_norm_rescaled(a, least, params.power) +
                                          negative_norm_rescaled(b, least, params.power)};
}

result_t negative_norm_finish(negative_norm_state s, long count, negative_norm_params params) {
  return s.least * pow(s.total, 1 / params.power);
}
