// Quicker than exp, and accurate only beside a term of 1. Subnormal results are flushed. The
// polynomial is a minimax fit to 2^f, and is within 1e-7 of it.
acc_t acc_exp(acc_t x) {
  x = x < -88 ? -88 : x;
  x = x > 89 ? 89 : x;
  const float rounder = 0x1.8p23f + 127, shifted = x * M_LOG2E_F + rounder;
  const float f = x * M_LOG2E_F - (shifted - rounder);
  const float high = 0.0555073375f + f * (0.00967151297f + f * 0.00132647274f);
  return (1 + f * (0.693146978f + f * (0.240222421f + f * high))) * as_float(as_uint(shifted) << 23);
}
