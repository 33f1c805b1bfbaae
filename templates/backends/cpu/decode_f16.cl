// vload_half of one element does not become vector code. A subnormal is decoded as if it had a
// leading one, which is then subtracted.
value_t decode(ushort bits) {
  const uint magnitude = (bits & 0x7fff) << 13, bias = 112 << 23;
  const float normal = as_float(magnitude + (magnitude >= 31 << 23 ? 2 * bias : bias));
  const float subnormal = as_float(magnitude + bias + (1 << 23)) - 0x1p-14f;
  return as_float(as_uint(magnitude < 1 << 23 ? subnormal : normal) | (uint)(bits & 0x8000) << 16);
}

void decode_eight(const ushort *bits, value_t *values) {
  vstore8(vload_half8(0, (const half *)bits), 0, values);
}
