// What the library asks of the two programs that are installed beside it. A driver builds
// no faster on several threads than on one, and libclang is best kept out of an application.
#pragma once

#include <optional>

#include "cross_compiler.hpp"

namespace clfold {

/// Each error in a source with its file, line, column and a caret; empty if there are none. Nothing
/// if clfold was built without libclang. If the source is a kernel whose only operator is named
/// `op`, the errors are instead the places where that operator's signatures lose values.
std::optional<std::string> find_mistakes(std::string_view source, const Target& target,
                                         const std::string& op = "");

/// A kernel to ready for its first launch, so that its binary is complete.
struct FirstLaunch {
  const char* kernel = "";  ///< its name; empty for a user's program
  int group_size = 0;
  std::vector<std::size_t> argument_sizes{};
};

/// `builder` is the builder_of the device whose driver compiles.
Binary build_by_driver(const std::string& builder, const Target& target, std::string_view source,
                       const FirstLaunch& launch);

}  // namespace clfold
