// The group copies a block of short rows to local memory by aligned vectors, whatever the rows' own
// alignment.

// A packet's worth of room at each end takes the elements before and after the aligned vectors.
typedef union {
  packet_t packets[FULL_UNROLL * GROUP_SIZE + 2];
  src_t elements[(FULL_UNROLL * GROUP_SIZE + 2) * VECT_SIZE];
} staging_t;

// Copies `length` elements, and returns where the first one went.
int stage(source_t src, int head, int length, local staging_t *staging) {
  const int id = get_local_id(0), origin = VECT_SIZE - head;
  const int vectors = max(length - head, 0) / VECT_SIZE;
  packet_t packets[FULL_UNROLL];
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    const int i = u * GROUP_SIZE + id;
    if (i < vectors) packets[u] = load_packet(src + head + i * VECT_SIZE);
  }
#pragma unroll 1
  for (int i = id; i < length - vectors * VECT_SIZE; i += GROUP_SIZE) {
    const int at = i < head ? i : i + vectors * VECT_SIZE;
    staging->elements[origin + at] = src[at];
  }
#pragma unroll
  for (int u = 0; u < FULL_UNROLL; ++u) {
    const int i = u * GROUP_SIZE + id;
    if (i < vectors) staging->packets[1 + i].word = packets[u].word;
  }
  return origin;
}

typedef const local src_t *rows_t;

rows_t fetch_rows(source_t src, const launch_t *launch, index_t first, index_t count,
                  local staging_t *staging) {
  const int pitch = launch->kept[0].src_stride;
  const index_t start = locate_output(launch, first).src;
  const int head = -(launch->skew + start) & (VECT_SIZE - 1);
  const int length = (count - 1) * pitch + launch->positions;
  return staging->elements + stage(src + start, head, length, staging);
}

item_t row_item(rows_t rows, const launch_t *launch, int row, int i) {
  return decode(rows[row * (int)launch->kept[0].src_stride + i]);
}
