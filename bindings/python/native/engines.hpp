// The process's engines, which every thread and every array library share.
#pragma once

#include <clfold/engine.hpp>

namespace clfold::python {

/// Opens the device at the first call.
Engine engine_for(const std::string& device);

/// Later engines get these options. Earlier ones live as long as their reductions.
void use_bundles(const std::vector<std::filesystem::path>& paths, std::optional<bool> jit);

/// Call it before any use of a driver. A forked child lacks the drivers' threads and would wait for
/// them for ever, so it is refused if its parent has made this call.
void enter_driver();

bool is_forked();

/// Owns something of a driver's, which a forked child must not release.
template <class T>
struct DeleteUnlessForked {
  void operator()(T* owned) const {
    if (!is_forked()) delete owned;
  }
};
template <class T>
using Owned = std::unique_ptr<T, DeleteUnlessForked<T>>;

}  // namespace clfold::python
