// A sum of exponentials, held as exp(top) + sum * exp(peak). The largest element is the top, and stays
// out of the sum, where its own term of 1 would swallow the small ones. The peak is no less than any
// of the others. It stays finite: infinite elements then reach the sum as 0 or infinity, and never as
// inf - inf.

typedef struct {
  acc_t top, peak, sum;
} exponentials_t;

exponentials_t exponentials_zero(void) { return (exponentials_t){-INFINITY, -ACC_HIGHEST, 0}; }
exponentials_t exponentials_of(acc_t x) { return (exponentials_t){x, -ACC_HIGHEST, 0}; }

// The lower of the two tops joins the sum. acc_min passes a NaN on to it.
exponentials_t exponentials_add(exponentials_t a, exponentials_t b) {
  const acc_t other = acc_min(a.top, b.top);
  const acc_t peak = acc_lower(ACC_HIGHEST, acc_raise(acc_raise(a.peak, b.peak), other));
  const acc_t sum = a.sum * acc_exp(a.peak - peak) + b.sum * acc_exp(b.peak - peak);
  return (exponentials_t){fmax(a.top, b.top), peak, sum + acc_exp(other - peak)};
}

// The logarithm of the whole sum, less the top. acc_exp is accurate only beside a term of 1, so this
// takes OpenCL's own.
acc_t exponentials_excess(exponentials_t s) {
  return log1p(s.sum * exp(s.peak - acc_lower(ACC_HIGHEST, acc_raise(-ACC_HIGHEST, s.top))));
}
