// The gradient of a softmax's input, y * (dy - sum(y * dy)), from its result y and that result's
// gradient dy.
//
//   clfold run y.npy dy.npy --operator softmax_backward.cl --axes 1 -o dx.npy

#define softmax_backward_APPLIES

typedef acc_t softmax_backward_state;
typedef acc_t softmax_backward_summary;

acc_t softmax_backward_identity(void) { return 0; }
acc_t softmax_backward_map(value0_t y, value1_t dy, long index) { return (acc_t)y * dy; }
acc_t softmax_backward_combine(acc_t a, acc_t b) { return a + b; }
acc_t softmax_backward_finish(acc_t sum, long count) { return sum; }

result_t softmax_backward_apply(value0_t y, value1_t dy, long index, acc_t sum) {
  return y * (dy - sum);
}
