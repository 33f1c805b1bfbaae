// What the built-in operators that apply make of each element, in extended precision.
#pragma once

#include "host/folds.hpp"

namespace clfold::checking {

inline bool has_result_for_each(Alg alg) { return alg >= Alg::softmax; }

Summary summarise(const Elements& elements, Alg alg, Type dst);

/// The result for the element at `index`.
Expected applied(const Elements& elements, std::int64_t index, Alg alg, Summary summary);

/// That of an element which `where` hides, or which is in no segment.
inline Expected left_out(Alg alg) { return {alg == Alg::log_softmax ? -HUGE_VALL : 0}; }

}  // namespace clfold::checking
