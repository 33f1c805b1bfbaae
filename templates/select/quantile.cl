// Where a quantile lies among `count` sorted elements: at `rank`, and a `part` of the way to the next
// element, in units of 2^-62.
typedef struct {
  index_t rank;
  long part;
} aim_t;

// Selects, since an index that is not constant would put launch_t in memory.
double job_fraction(const launch_t *launch, index_t job) {
  double q = launch->q[0];
#pragma unroll
  for (int j = 1; j < MOST_JOBS; ++j) q = j == job ? launch->q[j] : q;
  return q;
}

// The product is rounded as NumPy's is. The fma keeps a compiler from fusing it with a sum.
aim_t job_aim(const launch_t *launch, index_t job, index_t count) {
  const double at = fma((double)(count - 1), job_fraction(launch, job), 0.0), below = floor(at);
  const index_t method = launch->method;
  if (method == LINEAR) return (aim_t){(index_t)below, (long)((at - below) * 0x1p62)};
  if (method == MIDPOINT) return (aim_t){(index_t)below, at > below ? 1L << 61 : 0};
  return (aim_t){(index_t)(method == LOWER ? below : (method == HIGHER ? ceil(at) : rint(at))), 0};
}
