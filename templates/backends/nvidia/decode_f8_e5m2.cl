// It is the upper byte of an f16, which one instruction converts.
value_t decode(src_t bits) {
  const ushort wider = bits << 8;
  return vload_half(0, (const half *)&wider);
}
