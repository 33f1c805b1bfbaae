#include <clfold/export.hpp>

#ifdef _GLIBCXX_DEBUG
bool clfold::detail::clfold_must_be_built_with_GLIBCXX_DEBUG_too() { return true; }
#endif
