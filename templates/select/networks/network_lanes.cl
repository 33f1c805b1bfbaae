// A CPU sorts the entries of LANES outputs at once, with an output in each lane of its vectors.

void order_lanes(entry_t *restrict low, entry_t *restrict high) {
#pragma clang loop vectorize(enable) vectorize_width(16) interleave_count(1)
  for (int lane = 0; lane < LANES; ++lane) {
    const entry_t a = low[lane], b = high[lane];
    low[lane] = entry_min(a, b);
    high[lane] = entry_max(a, b);
  }
}

// Batcher's merge exchange, which sorts any number of entries.
void sort_lanes(entry_t *e, int count) {
  const int top = count > 1 ? 1 << (31 - clz(count - 1)) : 0;
  for (int bit = top; bit > 0; bit /= 2) {
    for (int reach = 2 * top, gap = bit, first = 0; reach > bit; reach /= 2, gap = reach - bit, first = bit) {
      // These are the positions whose `bit` is that of `first`.
      for (int i = first; i + gap < count; i = (((i | bit) + 1) & ~bit) | first)
        order_lanes(e + i * LANES, e + (i + gap) * LANES);
    }
  }
}

entry_t sorted_at(const entry_t *sorted, const launch_t *launch, index_t rank) {
  return rank < launch->positions ? sorted[rank * LANES] : last_entry();
}
