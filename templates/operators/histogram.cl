// Counts elements in equal bins, whose edges are NumPy's to the last bit. `map` guesses an element's
// bin. The schedule searches if the guess may be wrong, and adds the element to that bin's state.

typedef struct {
  double low, high, width;  // of the range, and of a bin
  double scale, slack;      // for guessing a bin
  int bins;
} histogram_params;

typedef struct {
  long count;  // 0 if the guess may be wrong
  uint bin;    // which may lie past the last bin
  value_t x;
} histogram_state;

histogram_state histogram_identity(void) { return (histogram_state){0, 0, 0}; }

histogram_state histogram_combine(histogram_state a, histogram_state b, histogram_params params) {
  return (histogram_state){a.count + b.count, 0, 0};
}

result_t histogram_finish(histogram_state s, long count, histogram_params params) { return s.count; }

// The lower edge of a bin, rounded to the elements' precision. The fma keeps a compiler from fusing
// the product with the sum.
double histogram_edge(int bin, histogram_params params) {
  const double edge = bin == params.bins ? params.high : fma((double)bin, params.width, 0.0) + params.low;
  if (EDGE_FRACTION_BITS == 52) return edge;
  const ulong exponent = max(as_ulong(edge) << 1 >> 53, (ulong)(1023 + EDGE_LEAST_EXPONENT));
  const double rounder = 1.5 * as_double((exponent + 52 - EDGE_FRACTION_BITS) << 52);
  return (edge + rounder) - rounder;
}

// Walks from a guess to the right bin, or gives -1 for none. The last bin includes its upper edge.
int histogram_search(histogram_state guess, histogram_params params) {
  const double x = guess.x;
  if (!(x >= histogram_edge(0, params)) || x > histogram_edge(params.bins, params)) return -1;
  int bin = clamp((int)guess.bin, 0, params.bins - 1);
  while (x < histogram_edge(bin, params)) --bin;
  while (bin + 1 < params.bins && x >= histogram_edge(bin + 1, params)) ++bin;
  return bin;
}

// Adding `rounder` leaves the nearest whole number in the last bits. A guess stands if it lies
// within `slack` of the middle of its bin.
histogram_state histogram_map(value_t x, long index, histogram_params params) {
  const guess_t rounder = sizeof(guess_t) == 4 ? 0x1.8p23 : 0x1.8p52;
  const guess_t place = ((guess_t)x - (guess_t)params.low) * (guess_t)params.scale - 0.5f;
  const guess_t rounded = place + rounder;
  const uint bin = min(as_guess_bits(rounded) - as_guess_bits(rounder), (guess_bits_t)UINT_MAX);
  return (histogram_state){!(fabs(place - (rounded - rounder)) >= (guess_t)params.slack), bin, x};
}
