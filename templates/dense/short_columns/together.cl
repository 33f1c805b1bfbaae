// A work-item's columns lie side by side, and it reads them as one vector. Vectors start where the
// output's number is a multiple of VECT_SIZE, so that their results are aligned too. A vector that
// would cross an end of its row is moved to lie inside the row. It then overlaps the next vector in
// that row, so only its columns from `from` up to `to` are written.

typedef struct {
  source_t start;
  index_t output;
  int from, to;  // the columns of the vector that count
} columns_t;

columns_t find_columns(source_t src, const launch_t *launch, index_t block, index_t first,
                       index_t count) {
  const uindex_t vector = block * GROUP_SIZE + get_local_id(0);
  const index_t length = launch->kept[0].extent, vectors = launch->row_vectors;
  const index_t row = length == launch->outputs ? 0 : vector / (uindex_t)vectors;
  const index_t begin = min(row * length, launch->outputs - length);
  const index_t wanted = (row * length & -VECT_SIZE) + (vector - row * vectors) * VECT_SIZE;
  const index_t output = clamp(wanted, begin, begin + length - VECT_SIZE);
  const int moved = min(wanted - output, (index_t)VECT_SIZE);
  const int to = row * length < launch->outputs ? moved + VECT_SIZE : 0;
  return (columns_t){seek(src, locate_output(launch, output).src), output, moved, to};
}

void load_rows(const columns_t *columns, const offset_t rows[TILE], int count,
               item_t x[TILE][VECT_SIZE]) {
  place_t places[TILE];
  packet_t packets[TILE];
#pragma unroll
  for (int u = 0; u < TILE; ++u) places[u] = (place_t){rows[u], 0};
  load_packets(columns->start, places, TILE, packets);
#pragma unroll
  for (int u = 0; u < TILE; ++u) decode_packet(packets[u], x[u]);
}
