// What every header of clfold starts with.
#pragma once

// A missing file ends the compilation at once, where #error would be followed by dozens more.
#if __cplusplus < 202002L
#include <clfold needs C++20: compile with -std=c++20>
#endif

/// Marks what the shared library exports.
#define CLFOLD_API __attribute__((visibility("default")))

// In its debug mode the standard library lays containers out differently, so clfold would misread a
// descriptor. Only a clfold that was built in that mode too has this function, and links.
#ifdef _GLIBCXX_DEBUG
namespace clfold::detail {
CLFOLD_API bool clfold_must_be_built_with_GLIBCXX_DEBUG_too();
inline const bool same_containers = clfold_must_be_built_with_GLIBCXX_DEBUG_too();
}  // namespace clfold::detail
#endif
