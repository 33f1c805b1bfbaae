// Finds elements by their rank among more than the device can hold. Each pass over the host's
// memory counts some more bits of the answers, which costs less than sending the elements to the
// device.
#pragma once

#include <functional>
#include <span>

#include "tensors/descriptor.hpp"

namespace clfold {

/// The one or two elements from which a quantile follows, or none if it has no elements.
struct Neighbours {
  std::vector<std::byte> elements;
  double q = 0;  ///< the quantile of these elements that is the answer
};

/// For each quantile of a problem that has one output and no map. `progress` gets the share of the
/// work that is done.
std::vector<Neighbours> find_neighbours(const ReductionDesc& desc, std::span<const std::byte> src,
                                        std::span<const std::byte> mask,
                                        const std::function<void(double)>& progress);

}  // namespace clfold
