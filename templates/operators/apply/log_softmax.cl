// x - log(sum(exp(x))). The largest element is subtracted first, so that the small result which that
// element may have is not lost.

#define log_softmax_APPLIES

typedef exponentials_t log_softmax_state;

typedef struct {
  acc_t top, excess;
} log_softmax_summary;

exponentials_t log_softmax_identity(void) { return exponentials_zero(); }
exponentials_t log_softmax_map(value_t x, long index) { return exponentials_of(x); }
exponentials_t log_softmax_combine(exponentials_t a, exponentials_t b) { return exponentials_add(a, b); }

exponentials_t log_softmax_absorb(exponentials_t s, const value_t x[TILE], const long index[TILE]) {
  return exponentials_add_tile(s, x);
}

log_softmax_summary log_softmax_finish(exponentials_t s, long count) {
  return (log_softmax_summary){s.top, exponentials_excess(s)};
}

result_t log_softmax_apply(value_t x, long index, log_softmax_summary summary) {
  return (x - summary.top) - summary.excess;
}

result_t log_softmax_left_out(void) { return -INFINITY; }
