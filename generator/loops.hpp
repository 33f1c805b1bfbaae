#pragma once

#include <clfold/plan.hpp>

namespace clfold {

/// Where a piece lies in the whole tensor, whose indices it then has. Its results are mapped.
struct Window {
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> origin;
};

/// A problem's loops in logical order, innermost first, with nothing simplified. The rows of ragged
/// data are the last kept axis. `dsts` is destinations(desc), and they are not empty.
Nest list_loops(const ReductionDesc& desc, const std::vector<TensorDesc>& dsts,
                const Window* window);

}  // namespace clfold
