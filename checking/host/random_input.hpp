#pragma once

#include "host/host_lists.hpp"

namespace clfold::checking {

/// What fills a destination wherever it has no value.
inline constexpr std::byte poison{0xa5};

/// A buffer for each of call_inputs(), and then one for what each destination that accumulates
/// holds. They have random values on which the first operator's result says something: products
/// stay near 1, and `all` and `any` go both ways.
CLFOLD_API std::vector<Bytes> random_inputs(const ReductionDesc& desc, std::uint64_t seed);

/// The same, but with the values of the problem's files.
CLFOLD_API std::vector<Bytes> inputs_for(const Problem& problem, std::uint64_t seed);

/// Whether `inputs`, from random_inputs(made_for), would do as well for `desc`.
CLFOLD_API bool also_serve(const std::vector<Bytes>& inputs, const ReductionDesc& made_for,
                           const ReductionDesc& desc);

}  // namespace clfold::checking
