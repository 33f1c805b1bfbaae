// Tests the laws of users' operators on their states, where no `finish` can hide a breach.
#pragma once

#include "trial.hpp"

namespace clfold::checking {

/// Tries each of the reduction's own operators on elements of the `inputs`. Names a law that one
/// breaks, with the values; or returns an empty string. An engine that may not compile tries none.
CLFOLD_API std::string find_broken_law(const Engine& engine, const Reduction& reduction,
                                       const std::vector<Bytes>& inputs);

}  // namespace clfold::checking
