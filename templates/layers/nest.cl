// The nest and the other launch values. Axes run from the fastest in memory to the slowest.

typedef struct {
  index_t extent;
  offset_t src_stride;
  index_t out_stride;   // in the destination if the axis is kept, in the index if it is reduced
  uindex_t reciprocal;  // of the extent; 0 marks the slowest axis
} axis_t;

typedef char results_t;  // only blocks and post-ops need one

typedef struct {
  long count;                              // elements that each output folds
  index_t outputs, block_outputs, blocks;  // a group takes one block of outputs at a time
  index_t positions;                       // in the reduced nest: elements, vectors or rows
  offset_t step;                           // the stride of one element along reduced[0]
  index_t index_step, index_origin;
  index_t runs, edge;                      // runs of reduced[0]; elements of each in no position
  index_t lead, phase;                     // the leading input, and its start within a vector
  index_t local_acc, stacked_rows, slots, tickets;
  axis_t kept[KEPT_RANK], reduced[REDUCED_RANK];
  index_t dst_strides[OUTPUTS][KEPT_RANK];  // read only where there are several destinations
  params_t params;
  index_t segments, width, source_rows;  // of ragged data; `width` is also a run of columns
  results_t results;
} launch_t;

typedef struct {
  offset_t src;
  index_t out;
} place_t;

// The planner gives an axis that runs backwards to a kernel of higher rank.
index_t index_step(const launch_t *launch) { return REDUCED_RANK == 1 ? 1 : launch->index_step; }

// Where a position of a nest lies.
place_t locate(const axis_t *axes, int rank, uindex_t position, place_t place) {
#pragma unroll 12
  for (int a = 0; a < rank; ++a) {
    const axis_t axis = axes[a];
    if (a == rank - 1 || axis.reciprocal == 0) {
      return (place_t){move(place.src, position, axis.src_stride),
                       place.out + position * axis.out_stride};
    }
    const uindex_t outer = divide(position, axis.extent, axis.reciprocal);
    place.src = move(place.src, position - outer * axis.extent, axis.src_stride);
    place.out += (position - outer * axis.extent) * axis.out_stride;
    position = outer;
  }
  return place;
}

place_t locate_output(const launch_t *launch, index_t output) {
  return locate(launch->kept, KEPT_RANK, output, (place_t){0});
}

// `start` is where the output's elements start in the source.
place_t locate_reduced(const launch_t *launch, offset_t start, index_t position) {
  return locate(launch->reduced, REDUCED_RANK, position, (place_t){start, launch->index_origin});
}

// The place `elements` further along reduced[0].
place_t advance(const launch_t *launch, place_t place, index_t elements) {
  return (place_t){move(place.src, elements, launch->step),
                   place.out + elements * index_step(launch)};
}
