// log(sum(exp(x))), which keeps small terms beside the largest.

typedef exponentials_t NAME_state;
NAME_state NAME_identity(void) { return exponentials_zero(); }
NAME_state NAME_map(value_t x, long index) { return exponentials_of(x); }
NAME_state NAME_combine(NAME_state a, NAME_state b) { return exponentials_add(a, b); }
result_t NAME_finish(NAME_state s, long count) { return s.top + exponentials_excess(s); }

NAME_state NAME_absorb(NAME_state s, const value_t x[TILE], const long index[TILE]) {
  return exponentials_add_tile(s, x);
}

typedef struct {
  acc_t peak, sum;
} NAME_plain;

NAME_state NAME_from_plain(NAME_plain s) {
  return s.sum == 0 ? NAME_identity() : (NAME_state){s.peak, s.peak, s.sum - 1};
}
