// The planner's tuned numbers. The defaults are round numbers for a GPU on which nothing has been
// measured; policy.cpp gives each measured architecture its own, with the measurement beside each.
#pragma once

#include <clfold/target.hpp>
#include <cstdint>
#include <string>

namespace clfold {

struct Policy {
  // These decide a kernel's source. All of a vendor's GPUs share them, so that a bundle for one
  // architecture serves the later ones.
  int group_size = 256;
  int short_rows_group_size = 256;
  int segment_rows_group_size = 128;
  int short_rows_loads = 4;           ///< the fewest in flight for each work-item
  int column_bytes_in_flight = 64;    ///< for each work-item
  int column_state_bytes = 192;       ///< the most that a work-item holds
  int unaligned_column_loads = 16;    ///< the most in flight, of narrow elements into a large state
  int several_inputs_tail_loads = 4;  ///< in flight in the remainder of columns
  int narrow_inputs_at_full_unroll = 2;   ///< with more, each has fewer loads in flight
  int narrow_position_vector_bytes = 16;  ///< that argmin and argmax load of narrow columns
  int even_ranks = 0;  ///< whether ranks round up to even numbers, and not to 4 or 12

  // These decide the launch, or choose among kernels.
  int threads_per_eu = 32;
  int column_threads_per_eu = 32;
  int costly_inputs_threads_per_eu = 32;  ///< for rows of several inputs with no plain merge
  int segment_column_threads_per_eu = 32;
  int least_steps_a_split = 2;        ///< for a work-item, to pay for merging groups
  int row_vectors_a_lane = 4;         ///< before a team that folds a long row doubles
  int costly_row_vectors_a_lane = 4;  ///< the same, for a state that has no plain merge
  int narrow_row_lanes = 16;          ///< a team of narrow elements does not shrink below these
  int mapped_row_vectors_a_lane = 0;  ///< for short runs whose results need a map; 0 for no rule
  int least_stacked_loads = 4;  ///< for each work-item, before stacked rows beat unaligned vectors
  int most_rows_for_one_item = 16;      ///< of columns that suit vectors
  int tiles_a_costly_fold = 1;          ///< that a work-item takes before its lines fold together
  int most_ordered_states = INT32_MAX;  ///< that the last group folds, in place of a second launch

  // When the planes of a batch are read as columns, not as rows.
  int most_plane_to_batch_ratio = 1;  ///< a plane's elements, over the planes of one output
  int least_planes_a_line = 8;
  int aligned_plane_bytes = 0;   ///< the most, for a plane of whole aligned vectors
  int least_aligned_planes = 0;  ///< for each output, if the planes are such vectors
  int short_plane_bytes = 0;     ///< longer planes must also keep most of a group busy

  // The work-items that clang or NVRTC is told will share a compute unit; 0 leaves it to the
  // assembler.
  int resident_items = 0;
  int light_resident_items = 0;  ///< for rows of one input with a small state
  int narrow_row_resident_items =
      0;  ///< for rows of 16-bit elements whose state has no plain merge
};

/// An architecture with no policy of its own takes the nearest earlier architecture's.
Policy policy_for(const Target& target);

/// "group_size=256 ...", on one line.
std::string to_string(const Policy& policy);

}  // namespace clfold
