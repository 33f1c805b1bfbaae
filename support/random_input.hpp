#pragma once

#include <clfold/descriptor.hpp>

namespace clfold::support {

using Bytes = std::vector<std::byte>;

/// A buffer for each input, the first of at least `least_bytes`, with random values on which the
/// first operator's result says something: products stay near 1, and `all` and `any` go both ways.
std::vector<Bytes> random_inputs(const ReductionDesc& desc, std::uint64_t seed,
                                 std::size_t least_bytes = 0);

}  // namespace clfold::support
