// The host reference: docs/results.md, in extended precision, one output at a time.
#pragma once

#include <span>

#include "scalar.hpp"

namespace clfold::support {

using Buffers = std::vector<std::span<const std::byte>>;

/// Describes an element of one of the `results` that is not what a built-in operator, that of
/// `output`, should make of the `inputs`. Returns an empty string if all are right, to within the
/// documented accuracy.
std::string find_mismatch(const ReductionDesc& desc, const Buffers& inputs, const Buffers& results,
                          std::size_t output = 0);

}  // namespace clfold::support
