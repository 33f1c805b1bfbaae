#pragma once

#include <dlfcn.h>

#include "refuse.hpp"

namespace clfold::runtime::cuda {

/// A shared library that stays loaded. Derive from it, and list its functions with CLFOLD_FUNCTION.
struct Library {
  void* handle;
  std::string name;

  [[nodiscard]] void* find(const char* function) const {
    void* address = dlsym(handle, function);
    if (address == nullptr)
      unsupported("{} has no {}; install a version for CUDA 12.3 or later", name, function);
    return address;
  }
};

// CUDA's headers rename many functions by macros, such as cuMemAlloc to cuMemAlloc_v2.
#define CLFOLD_QUOTED(name) #name
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLFOLD_FUNCTION(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(CLFOLD_QUOTED(name)))
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace clfold::runtime::cuda
