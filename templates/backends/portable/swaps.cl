// Compares bits, not values, so that it ends on NaN.
void swap_in_sum_f32(global float *total, float x) {
  uint seen = 0, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg((global uint *)total, expected, as_uint(as_float(expected) + x));
  } while (seen != expected);
}
