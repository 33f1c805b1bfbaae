// The float next to x towards zero, with its last bit set if that is inexact. Rounding this to a
// 16-bit float gives what rounding x would, where two roundings to nearest might not.
float round_to_odd(result_t x) {
  const float truncated = convert_float_rtz(x);
  return as_float(as_uint(truncated) | ((result_t)truncated != x));
}
