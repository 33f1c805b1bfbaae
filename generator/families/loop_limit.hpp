// Mesa's llvmpipe leaves every loop, in silence, once a work-item has made 65,535 turns of them. On
// a target with such a limit each work-item gets little to do, or else the problem is refused. In
// these functions, `steps` are the elements that each output of a block folds.
#pragma once

#include "families/family.hpp"

namespace clfold {

/// Narrows a CPU's blocks to suit the limit, and returns the fewest splits that then do.
std::int64_t fit_loop_limit(Phase& phase, const Target& target, std::int64_t steps);

/// Refuses a launch in which a work-item may pass the limit, as it folds or as it merges the
/// splits.
void check_loop_limit(const Phase& phase, const Target& target, std::int64_t steps);

}  // namespace clfold
