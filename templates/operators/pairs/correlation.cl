// Pearson's correlation. It is NaN if either input is constant.

typedef comoments_t correlation_state;
comoments_t correlation_identity(void) { return comoments_zero(); }

comoments_t correlation_map(value0_t x, value1_t y, long index) {
  return comoments_of(x, y);
}

comoments_t correlation_combine(comoments_t a, comoments_t b) {
  return comoments_add(a, b);
}

comoments_t correlation_absorb(comoments_t s, const value0_t x[TILE], const value1_t y[TILE],
                               const long index[TILE]) {
  return comoments_add_tile(s, x, y);
}

result_t correlation_finish(comoments_t s, long count) {
  s = comoments_centred(s);
  // Squares that overflowed, or lost digits by underflow, would give a plausible wrong answer.
  if (acc_max(s.xx, s.yy) == INFINITY || acc_min(s.xx, s.yy) < s.count * ACC_TINY) return NAN;
  return acc_min(acc_max(s.xy / sqrt(s.xx) / sqrt(s.yy), -1), 1);
}
