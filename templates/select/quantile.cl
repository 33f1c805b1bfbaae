// Where a quantile lies among `count` sorted elements: at `rank`, and a `part` of the way to the next
// element, as the bits of a double.
typedef struct {
  index_t rank;
  long part;
} aim_t;

// It uses conditionals, because a variable index would move launch_t out of registers.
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
  if (method == LINEAR) return (aim_t){(index_t)below, as_long(at - below)};
  if (method == MIDPOINT) return (aim_t){(index_t)below, as_long(at > below ? 0.5 : 0.0)};
  return (aim_t){(index_t)(method == LOWER ? below : (method == HIGHER ? ceil(at) : rint(at))), 0};
}
