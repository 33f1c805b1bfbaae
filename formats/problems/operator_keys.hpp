// The keys `alg`, `operator` and `params`.
#pragma once

#include <clfold/operator.hpp>

#include "values.hpp"

namespace clfold {

/// The operators that `alg` names, and then any of `own` that it does not. Either may be null.
/// Paths count from `folder`.
std::vector<Operator> read_operators(const json& alg, const json& own,
                                     const std::filesystem::path& folder);

Params read_params(const json& value);

}  // namespace clfold
