// Single instructions for float accumulators, from sm_80 on.

acc_t acc_min(acc_t a, acc_t b) {
  __asm__("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

acc_t acc_max(acc_t a, acc_t b) {
  __asm__("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

// To within two units in the last place.
acc_t acc_share(acc_t part, acc_t whole) {
  __asm__("div.approx.ftz.f32 %0, %0, %1;" : "+f"(part) : "f"(whole));
  return part;
}

// For terms beside a term of 1: the error grows as x falls, and subnormal results are flushed.
acc_t acc_exp(acc_t x) {
  x *= M_LOG2E_F;
  __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
