// The segments family folds runs of rows, which may be gathered by indices. Keys become such
// segments by a sort. A schedule is a file here, the template of its name under
// templates/segments/, and an entry in family.cpp's table.
#pragma once

#include "families/ragged.hpp"

namespace clfold::segments {

struct SegmentSchedule {
  ScheduleRow row;
  /// Whether it can read the nest by vectors of the key's size.
  bool (*suits_vectors)(const Phase&);
  /// Sets local_acc and block_outputs. Returns the most splits that are worth having.
  std::int64_t (*lay_out)(Phase&, const Request&);
};

/// The steps of the path in segments/path.cl: one for each row, and one for each segment's end.
inline std::int64_t path_steps(const Nest& nest) {
  return nest.reduced.front().extent + nest.kept.back().extent;
}

/// How many states a work-item may keep in local memory, with room left for other groups.
inline int states_an_item(const KernelConfig& config) {
  constexpr std::int64_t bytes_a_group = 16384;
  return power_of_two(bytes_a_group / config.group_size / state_bytes(config), 32);
}

}  // namespace clfold::segments
