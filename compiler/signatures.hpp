// C converts arguments in silence, so an operator's function can compile and still lose values.
#pragma once

#include <clang-c/Index.h>

#include <string>
#include <vector>

namespace clfold {

struct Loss {
  CXSourceLocation where;
  std::string message;
};

/// `unit` is a kernel whose only operator has this name.
std::vector<Loss> find_losses(CXTranslationUnit unit, const std::string& op);

}  // namespace clfold
