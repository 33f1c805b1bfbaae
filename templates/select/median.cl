// Where the median lies among `count` sorted elements: at `rank`, and a `part` of the way to the next
// element, as the bits of a double.
typedef struct {
  index_t rank;
  long part;
} aim_t;

float job_fraction(const launch_t *launch, index_t job) { return 0.5f; }

aim_t job_aim(const launch_t *launch, index_t job, index_t count) {
  return (aim_t){(count - 1) / 2, count % 2 == 0 ? 0x3fe0000000000000L : 0};
}
