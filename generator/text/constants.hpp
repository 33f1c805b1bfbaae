// Folds the branches that constants decide, so that a reader of a kernel meets no dead branch.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace clfold {

using Constants = std::map<std::string, std::int64_t, std::less<>>;

/// If the definition is of a macro that stands for a whole number, adds that to the constants.
void add_constant(std::string_view definition, Constants& constants);

/// Folds each `if`, `?:`, `&&` and `||` that starts with a constant condition, and drops loops that
/// never run and statements after a `return`. A block that stays loses its braces, so it must
/// not declare a name that the block around it has.
std::string fold_constants(std::string definition, const Constants& constants);

}  // namespace clfold
