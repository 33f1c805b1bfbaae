#pragma once

#include <string>
#include <string_view>

namespace clfold {

/// Rewrites OpenCL C, line for line, around three faults of Mesa's compiler:
/// - Version 22 passes a struct by reference, so a function that changes its parameter changes the
///   caller's variable. So each function starts by copying such parameters.
/// - Versions 22 to 25 do not count copying a padded struct as reading it. In `t.x = 1; a = t;
///   t.x = 2;` they drop the first store. Every field therefore becomes volatile.
/// - Version 22 compares a constant wrongly with a `long` that was widened from an `int`. So each
///   function rebuilds its `long` parameters from their halves, which hides where they came from.
std::string with_mesa_guards(std::string_view source);

}  // namespace clfold
