#pragma once

#include <clfold/descriptor.hpp>

namespace clfold::support {

using Bytes = std::vector<std::byte>;

/// A source buffer of at least `least_bytes`, with random values on which the operator's result
/// says something: products stay near 1, and `all` and `any` go both ways.
Bytes random_input(const ReductionDesc& desc, std::uint64_t seed, std::size_t least_bytes = 0);

}  // namespace clfold::support
