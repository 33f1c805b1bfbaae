// What a reduction is measured against: plain reads and copies, and a launch that does nothing. Each read
// stores only on a condition that the compiler cannot rule out, so that its loads stay.

kernel void nothing(void) {}

// Neighbouring work-items read neighbouring vectors, four in flight each.
kernel void read_interleaved(const global uint4 *restrict src, ulong bytes, global uint *sink) {
  const size_t count = bytes / sizeof(uint4), step = get_global_size(0);
  uint4 all = 0;
  size_t i = get_global_id(0);
  for (; i + 3 * step < count; i += 4 * step)
    all ^= src[i] ^ src[i + step] ^ src[i + 2 * step] ^ src[i + 3 * step];
  for (; i < count; i += step) all ^= src[i];
  if ((all.x ^ all.y ^ all.z ^ all.w) == 0x9e3779b9) *sink = 1;
}

// Each work-item streams through a chunk of its own.
kernel void read_chunks(const global uint16 *restrict src, ulong bytes, global uint *sink) {
  const size_t count = bytes / sizeof(uint16), parts = get_global_size(0);
  const size_t end = count * (get_global_id(0) + 1) / parts;
  uint16 all = 0;
  for (size_t i = count * get_global_id(0) / parts; i < end; ++i) all ^= src[i];
  const uint4 four = all.lo.lo ^ all.lo.hi ^ all.hi.lo ^ all.hi.hi;
  if ((four.x ^ four.y ^ four.z ^ four.w) == 0x9e3779b9) *sink = 1;
}

// Each work-item copies four vectors.
kernel void copy_interleaved(const global uint4 *restrict src, ulong bytes, global uint4 *restrict dst) {
  const size_t count = bytes / sizeof(uint4), step = get_local_size(0);
  for (size_t first = 4 * step * get_group_id(0) + get_local_id(0); first < count; first += 4 * get_global_size(0)) {
    uint4 held[4];
#pragma unroll
    for (int u = 0; u < 4; ++u) held[u] = src[min(first + u * step, count - 1)];
#pragma unroll
    for (int u = 0; u < 4; ++u) dst[min(first + u * step, count - 1)] = held[u];
  }
}

kernel void copy_chunks(const global uint16 *restrict src, ulong bytes, global uint16 *restrict dst) {
  const size_t count = bytes / sizeof(uint16), parts = get_global_size(0);
  const size_t end = count * (get_global_id(0) + 1) / parts;
  for (size_t i = count * get_global_id(0) / parts; i < end; ++i) dst[i] = src[i];
}
