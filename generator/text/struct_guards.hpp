#pragma once

#include <string>
#include <string_view>

namespace clfold {

/// Rewrites OpenCL C, line for line, around two faults of Mesa's compiler:
/// - Version 22 passes a struct by reference, so a function that changes its parameter changes the
///   caller's variable. Each function now starts by copying such parameters.
/// - Versions 22 to 25 drop a store to a struct that has padding, if only a copy of the whole
/// struct
///   reads it before the next store. Every field becomes volatile.
std::string with_guarded_structs(std::string_view source);

}  // namespace clfold
