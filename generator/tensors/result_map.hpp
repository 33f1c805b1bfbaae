// Where results go when strides cannot describe their places. results/map.cl reads this map.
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

  /// The problem must have results.
  ResultMap(const CheckedDesc& checked, const std::vector<Source>& sources);

  std::vector<std::int64_t> numbering;  ///< the stride of a result's number along each axis
  std::vector<Axis> axes;
  std::vector<std::int64_t> offsets;        ///< of each destination, and each tensor of a post-op
  std::vector<std::int64_t> value_strides;  ///< likewise, between the values of one result
  std::int64_t numbers = 1;                 ///< how many there are, counting those of padding
  std::int64_t run = 1;  ///< the elements that one result writes: itself, and the zeros after it
  bool has_more_padding = false;  ///< whether some padding lies in no result's run
  std::int64_t largest = 0;       ///< the largest number or offset
};

using detail::ResultMap;

/// Whether the problem has blocks, post-ops or results of several values, so that strides alone
/// cannot place its results.
bool needs_result_map(const CheckedDesc& checked);

/// The key's result_rank for a problem with a map. No size changes it.
int result_rank_of(const CheckedDesc& checked);

}  // namespace clfold
