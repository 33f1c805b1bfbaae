// What the library asks of the two programs that are installed beside it. A driver builds
// no faster on several threads than on one, and libclang is best kept out of an application.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace clfold {

/// Each error in a source with its file, line, column and a caret; empty if there are none. Nothing
/// if clfold was built without libclang.
std::optional<std::string> find_mistakes(std::string_view source, std::string_view triple,
                                         std::string_view language);

struct DriverJob {
  std::string_view builder;  ///< picks the device
  std::string_view language;
  std::string_view source;
  const char* kernel_name = "";  ///< of a kernel to ready for its first launch, if any
  int group_size = 0;
  std::span<const std::size_t> argument_sizes{};
};

/// The driver's binary.
std::string build_by_driver(const DriverJob& job);

}  // namespace clfold
