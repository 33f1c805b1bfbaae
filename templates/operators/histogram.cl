// Counts elements in equal bins, whose edges are NumPy's to the last bit. `map` finds an element's
// bin, and the schedule adds it to that bin's state.

typedef struct {
  double range_low, range_high;
  int histogram_bins;
} histogram_params;

typedef struct {
  long count;
  int bin;  // -1 for none
} histogram_state;

histogram_state histogram_identity(void) { return (histogram_state){0, -1}; }

histogram_state histogram_combine(histogram_state a, histogram_state b, histogram_params params) {
  return (histogram_state){a.count + b.count, -1};
}

result_t histogram_finish(histogram_state s, long count, histogram_params params) { return s.count; }

// The lower edge of a bin, rounded to the elements' precision. The fma keeps a compiler from fusing
// the product with the sum.
double histogram_edge(int bin, histogram_params params) {
  const double width = (params.range_high - params.range_low) / params.histogram_bins;
  const double edge =
      bin == params.histogram_bins ? params.range_high : fma((double)bin, width, 0.0) + params.range_low;
  if (EDGE_FRACTION_BITS == 52) return edge;
  const ulong exponent = max(as_ulong(edge) << 1 >> 53, (ulong)(1023 + EDGE_LEAST_EXPONENT));
  const double rounder = 1.5 * as_double((exponent + 52 - EDGE_FRACTION_BITS) << 52);
  return (edge + rounder) - rounder;
}

// The last bin includes its upper edge.
int histogram_search(double x, histogram_params params) {
  const int bins = params.histogram_bins;
  if (!(x >= histogram_edge(0, params)) || x > histogram_edge(bins, params)) return -1;
  const double scale = bins / (params.range_high - params.range_low);
  int bin = (int)fmin(fmax((x - params.range_low) * scale, 0.0), bins - 1.0);
  while (x < histogram_edge(bin, params)) --bin;
  while (bin + 1 < bins && x >= histogram_edge(bin + 1, params)) ++bin;
  return bin;
}

// A guess stands unless the roundings of the guess and of an edge could together have moved it.
histogram_state histogram_map(value_t x, long index, histogram_params params) {
  const double scale = params.histogram_bins / (params.range_high - params.range_low);
  const double largest = fmax(fmax(fabs(params.range_low), fabs(params.range_high)),
                              as_double((ulong)(1023 + EDGE_LEAST_EXPONENT) << 52));
  const guess_t slack = 0.5 - largest * scale / (1L << EDGE_FRACTION_BITS) * 2 -
                        params.histogram_bins * (sizeof(guess_t) == 4 ? 0x1p-21 : 0x1p-50);
  const guess_t place = ((guess_t)x - (guess_t)params.range_low) * (guess_t)scale, below = floor(place);
  if (!(fabs(place - below - 0.5f) < slack)) return (histogram_state){1, histogram_search(x, params)};
  return (histogram_state){1, (place > 0) & (place < params.histogram_bins) ? (int)below : -1};
}
