#pragma once

#include <string_view>

namespace clfold {

/// clang declares no Intel function by itself. This goes before a source.
inline constexpr std::string_view intel_declarations =
    "uint __attribute__((overloadable, convergent)) intel_sub_group_shuffle(uint, uint);\n"
    "#line 1 \"source.cl\"\n";

}  // namespace clfold
