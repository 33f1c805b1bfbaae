// Straightens no packet until all are in flight, or the assembler would load them in several waves.
void load_packets(source_t src, const place_t places[], int count, packet_t packets[]) {
  skewed_t loaded[FULL_UNROLL + TAIL_UNROLL];
#pragma unroll
  for (int u = 0; u < count; ++u) loaded[u] = load_skewed(seek(src, places[u].src));
  issue_loads();
#pragma unroll
  for (int u = 0; u < count; ++u) packets[u] = straighten(loaded[u]);
}
