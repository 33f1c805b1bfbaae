// Walking the nest. Axes run from the fastest in memory to the slowest.

// An element's offset in the source, with its output's offset or its own index.
typedef struct {
  offset_t src;
  index_t out;
} place_t;

// The planner gives an axis that runs backwards to a kernel of higher rank.
index_t index_step(const launch_t *launch) { return REDUCED_RANK == 1 ? 1 : launch->index_step; }

place_t along(axis_t axis, uindex_t steps, place_t place) {
  return (place_t){move(place.src, steps, axis.src_stride), place.out + steps * axis.out_stride};
}

// Where a position of several axes lies.
place_t locate(const axis_t *axes, int rank, uindex_t position, place_t place) {
#pragma unroll 12
  for (int a = 0; a < rank; ++a) {
    const axis_t axis = axes[a];
    if (a == rank - 1 || axis.reciprocal == 0) return along(axis, position, place);
    const uindex_t outer = divide(position, axis.extent, axis.reciprocal);
    place = along(axis, position - outer * axis.extent, place);
    position = outer;
  }
  return place;
}

place_t locate_output(const launch_t *launch, index_t output) {
  if (KEPT_RANK == 1) return along(launch->kept[0], output, (place_t){0});
  return locate(launch->kept, KEPT_RANK, output, (place_t){0});
}

// `start` is where the output's elements start in the source.
place_t locate_reduced(const launch_t *launch, offset_t start, index_t position) {
  if (REDUCED_RANK == 1)
    return along(launch->reduced[0], position, (place_t){start, launch->index_origin});
  return locate(launch->reduced, REDUCED_RANK, position, (place_t){start, launch->index_origin});
}

// The place `elements` further along reduced[0].
place_t advance(const launch_t *launch, place_t place, index_t elements) {
  return (place_t){move(place.src, elements, launch->step),
                   place.out + elements * index_step(launch)};
}
