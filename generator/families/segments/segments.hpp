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

/// The bytes at the start of the workspace, in which splits leave the segments that they share.
std::size_t loose_ends_bytes(const Phase& main);

// The sort, whose phases come first in a plan.

extern const ScheduleRow sort_row;

/// The sort's key, which is the same for all operators.
KernelConfig sorting_key(const KernelConfig& config, const Request& request);
std::vector<Phase> plan_sort(const Nest& nest, const KernelConfig& sized, const Request& request);

/// Places in the workspace, in units of the kernels' index_t. They follow the loose ends.
struct SortLayout {
  std::array<std::int64_t, 2> pairs{};  ///< keys and then rows, which the passes write in turn
  std::int64_t counts = 0;
  std::int64_t offsets = 0;  ///< of the bins
  std::int64_t indices = 0;  ///< the sorted rows
  std::size_t bytes = 0;
};
SortLayout sort_layout(const Plan& plan);

std::vector<Argument> sort_arguments(const Plan& plan, const Phase& phase);
void sort_fields(const Plan& plan, const Phase& phase, Struct& launch);
std::string write_sort(KernelWriter& writer);

}  // namespace clfold::segments
