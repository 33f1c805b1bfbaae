#pragma once

#include <clfold/key.hpp>
#include <clfold/program.hpp>

namespace clfold {

/// The target whose lanes the header uses.
Target header_target(const Target& target, const HeaderOptions& options);

}  // namespace clfold
