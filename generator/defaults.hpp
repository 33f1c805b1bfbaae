// What the planner does untuned, where the best choice depends on the hardware.
#pragma once

#include <clfold/target.hpp>

namespace clfold {

struct Defaults {
  // These decide a kernel's source. A vendor's GPUs share them, so that a bundle for one
  // architecture serves the later ones.
  int column_bytes_in_flight = 64;  ///< for each work-item
  int short_rows_group_size = 256;
  int short_rows_loads = 4;

  // These decide only the launch.
  int column_threads_per_eu = 32;
  int row_vectors_a_lane = 4;  ///< before a team that folds a long row doubles
};

/// The architecture's values, or else the vendor's, or else the generic ones.
Defaults defaults_for(const Target& target);

}  // namespace clfold
