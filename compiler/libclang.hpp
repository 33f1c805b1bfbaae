#pragma once

#include <optional>
#include <string>

namespace clfold {

/// clang declares no Intel function by itself. This goes before a source.
inline constexpr std::string_view intel_declarations =
    "uint __attribute__((overloadable, convergent)) intel_sub_group_shuffle(uint, uint);\n"
    "#line 1 \"source.cl\"\n";

/// As find_mistakes, in this process, which it expects to end soon.
std::optional<std::string> diagnose(const std::string& text, const std::string& triple,
                                    const std::string& language);

}  // namespace clfold
