#pragma once

#include <clfold/plan.hpp>

namespace clfold {

/// A problem's loops in logical order, innermost first, with nothing simplified. The rows of ragged
/// data are the last kept axis. `dsts` is destinations(desc), and they are not empty.
Nest list_loops(const ReductionDesc& desc, const std::vector<TensorDesc>& dsts);

}  // namespace clfold
