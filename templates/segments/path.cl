// Work is balanced along one path, which takes a step for each row and one for each segment's end.
// Every worker gets an equal piece of it, whatever the segments' lengths.

typedef struct {
  index_t begin, end;
} range_t;

// The row that comes next, and the segment that ends next.
typedef struct {
  index_t row, segment;
} point_t;

typedef struct {
  range_t rows;
  index_t piece;
} path_t;

bool is_row(const launch_t *launch, segment_t offset) {
  return (usegment_t)offset <= (uindex_t)launch->rows;
}

index_t offset_at(const launch_t *launch, lists_t lists, index_t i) {
  const segment_t offset = lists.offsets[i];
  return is_row(launch, offset) ? offset : launch->rows;
}

// Every segment passes through here, which checks its end.
range_t segment_rows(const launch_t *launch, lists_t lists, index_t segment) {
  const range_t rows = {offset_at(launch, lists, segment), offset_at(launch, lists, segment + 1)};
  if (!is_row(launch, lists.offsets[segment + 1]) | (rows.end < rows.begin))
    report(lists.status, 0, segment + 1);
  return rows;
}

// Each group has `workers`.
path_t find_path(const launch_t *launch, lists_t lists, index_t workers) {
  const index_t begin = offset_at(launch, lists, 0);
  const index_t end = max(offset_at(launch, lists, launch->segments), begin);
  if (!is_row(launch, lists.offsets[0])) report(lists.status, 0, 0);
  const index_t all_workers = workers * get_num_groups(1);
  // Rounding up exactly would take a `- 1`, which Intel's CPU runtime miscompiles here.
  return (path_t){{begin, end}, (end - begin + launch->segments) / all_workers + 1};
}

// The first of `count` segments from `low` on whose end, plus `slope` times its number, reaches
// `target`. Seven probes at a time save trips to memory. Even with bad offsets, a higher target
// never gives a lower answer.
index_t find_segment(const launch_t *launch, lists_t lists, range_t rows, index_t low,
                     index_t count, index_t slope, index_t target) {
  while (count > 0) {
    const index_t step = count / 8 + 1;
    index_t passed = 0;
#pragma unroll
    for (int probe = 1; probe < 8; ++probe) {
      const index_t next = low + min(probe * step, count);
      const index_t end = clamp(offset_at(launch, lists, next), rows.begin, rows.end);
      passed += ((probe * step <= count) & (end + slope * (next - 1) < target)) ? step : 0;
    }
    low += passed;
    count = min(count - passed, step - 1);
  }
  return low;
}

// Where a worker's piece starts.
point_t find_point(const launch_t *launch, lists_t lists, path_t path, index_t worker) {
  const index_t length = path.rows.end - path.rows.begin + launch->segments;
  const index_t target = path.rows.begin + min(worker * path.piece, length);
  const index_t segment = find_segment(launch, lists, path.rows, 0, launch->segments, 1, target);
  return (point_t){clamp(target - segment, path.rows.begin, path.rows.end), segment};
}

// Finds the start of each of the group's workers, and the end of the last. The whole group calls.
void find_points(const launch_t *launch, lists_t lists, path_t path, index_t workers,
                 local point_t *points) {
  for (index_t i = get_local_id(0); i <= workers; i += GROUP_SIZE)
    points[i] = find_point(launch, lists, path, get_group_id(1) * workers + i);
  barrier(CLK_LOCAL_MEM_FENCE);
}
