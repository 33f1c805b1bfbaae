// The launches of schedules/sort.cl, and what they keep in the workspace.
#pragma once

#include <clfold/plan.hpp>

namespace clfold {

enum class SortStep { count, add_up, move, find_offsets };

/// `phase` is any of the sort's. They come first in a plan.
int sort_launches(const Phase& phase);
SortStep sort_step(const Phase& phase, int launch);

/// Places in the workspace, in units of the kernels' index_t. They follow the main phase's part.
struct SortLayout {
  std::array<std::int64_t, 2> pairs{};  ///< keys and then rows, which the passes write in turn
  std::int64_t counts = 0;
  std::int64_t offsets = 0;  ///< of the bins
  std::int64_t indices = 0;  ///< the sorted rows
  std::size_t bytes = 0;
};

SortLayout sort_layout(const Plan& plan);

/// The bytes of sort_t for one phase of a plan.
std::vector<std::byte> sort_values(const Plan& plan, const Phase& phase);

}  // namespace clfold
