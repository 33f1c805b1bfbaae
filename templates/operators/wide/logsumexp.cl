// log(sum(exp(x))), as top + log1p(sum * exp(peak - top)). The largest element is the top, and stays
// out of the sum, where its own term of 1 would swallow the small ones. The peak is no less than any
// of the others. It stays finite: infinite elements then reach the sum as 0 or infinity, and never as
// inf - inf.

typedef struct {
  acc_t top, peak, sum;
} NAME_state;

acc_t NAME_finite(acc_t x) { return acc_lower(ACC_HIGHEST, acc_raise(-ACC_HIGHEST, x)); }

NAME_state NAME_identity(void) { return (NAME_state){-INFINITY, -ACC_HIGHEST, 0}; }
NAME_state NAME_map(value_t x, long index) { return (NAME_state){x, -ACC_HIGHEST, 0}; }

// The lower of the two tops joins the sum. acc_min passes a NaN on to it.
NAME_state NAME_combine(NAME_state a, NAME_state b) {
  const acc_t other = acc_min(a.top, b.top);
  const acc_t peak = acc_lower(ACC_HIGHEST, acc_raise(acc_raise(a.peak, b.peak), other));
  const acc_t sum = a.sum * acc_exp(a.peak - peak) + b.sum * acc_exp(b.peak - peak);
  return (NAME_state){fmax(a.top, b.top), peak, sum + acc_exp(other - peak)};
}

// One rescale for the tile, and one exponential for each element.
NAME_state NAME_absorb(NAME_state s, const value_t x[TILE], const long index[TILE]) {
  acc_t others[TILE], top = s.top, peak = s.peak, sum = 0;
#pragma unroll
  for (int i = 0; i < TILE; ++i) {
    others[i] = acc_cap(x[i], top);
    top = acc_raise(top, x[i]);
    peak = acc_raise(peak, others[i]);
  }
  // A 16-bit result cannot show the error of a far term, so the top will do, and saves a comparison.
  peak = acc_lower(ACC_HIGHEST, sizeof(dst_t) == 2 ? acc_raise(s.peak, top) : peak);
#pragma unroll
  for (int i = 0; i < TILE; ++i) sum += acc_exp(others[i] - peak);
  return (NAME_state){top, peak, s.sum * acc_exp(s.peak - peak) + sum};
}

// acc_exp is accurate only beside a term of 1, so this takes OpenCL's own.
result_t NAME_finish(NAME_state s, long count) {
  return s.top + log1p(s.sum * exp(s.peak - NAME_finite(s.top)));
}

typedef struct {
  acc_t peak, sum;
} NAME_plain;

NAME_state NAME_from_plain(NAME_plain s) {
  return s.sum == 0 ? NAME_identity() : (NAME_state){s.peak, s.peak, s.sum - 1};
}
