// The host reference: docs/results.md, in extended precision, one output at a time.
#pragma once

#include <span>

#include "scalar.hpp"

namespace clfold::support {

/// Describes an element of one of the `dsts` that is not what `desc` should make of `src`.
/// Returns an empty string if all are right, to within the documented accuracy.
std::string find_mismatch(const ReductionDesc& desc, std::span<const std::byte> src,
                          const std::vector<std::span<const std::byte>>& dsts);

}  // namespace clfold::support
