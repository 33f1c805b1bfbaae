// Where results go when strides cannot say: results/map.cl, on the host.
#pragma once

#include <clfold/plan.hpp>

#include "tensors/descriptor.hpp"

namespace clfold {

struct detail::ResultMap {
  struct Axis {
    std::int64_t extent = 1;
    std::int64_t weight = 0;
    std::int64_t limit = 0;
    std::array<std::int64_t, max_outputs> padded{};
    std::vector<std::int64_t> strides{};  ///< in each destination, and each tensor of a post-op
  };

  /// What the nest does along one axis of the destinations.
  struct Source {
    std::int64_t reach = 1;   ///< which may be into the source's padding
    std::int64_t stride = 0;  ///< in the leading input
  };

  /// The problem has results.
  ResultMap(const CheckedDesc& checked, const std::vector<Source>& sources);

  std::vector<std::int64_t> numbering;  ///< the number's stride along each axis of the destinations
  std::vector<Axis> axes;
  std::vector<std::int64_t> offsets;  ///< of the same tensors as an axis has strides for
  std::int64_t numbers = 1;
  std::int64_t run = 1;
  bool has_more_padding = false;  ///< than that of the runs
  std::int64_t largest = 0;       ///< number or offset
};

using detail::ResultMap;

/// Whether the problem has blocks or post-ops, so that strides alone cannot place its results.
bool needs_result_map(const CheckedDesc& checked);

/// The key's result_rank for a problem with a map. No size changes it.
int result_rank_of(const CheckedDesc& checked);

}  // namespace clfold
