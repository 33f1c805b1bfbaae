// With no branch or call, so that it becomes vector code. Subnormal results are flushed.
acc_t acc_exp(acc_t x) {
  const float rounder = 0x1.8p23f, shifted = x * M_LOG2E_F + rounder, twos = shifted - rounder;
  const float r = (x - twos * 0x1.62e4p-1f) - twos * 0x1.7f7d1cp-20f;
  const float high = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720));
  const float series = 1 + r * (1 + r * (0.5f + r * (1.0f / 6 + r * high)));
  const float power = as_float((as_uint(shifted) + 127) << 23);
  return x < -87 ? 0 : (x > 88 ? INFINITY : series * power);
}
