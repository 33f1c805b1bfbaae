// What to build: the kernel of a key, or a user's program. Engines and `precompile` both take it.
#pragma once

#include <clfold/key.hpp>
#include <clfold/program.hpp>

namespace clfold {

struct Recipe {
  explicit Recipe(const KernelConfig& config);
  explicit Recipe(const ProgramDesc& desc);

  /// The stem of the files that hold this source.
  [[nodiscard]] std::string file_stem(const std::string& source) const;

  std::string name;   ///< that file names start with
  std::string label;  ///< for people: the key, or the user's file
  std::function<std::string(const Target&)> write;
  /// Refuses a user's text that would compile, but lose values.
  std::function<void(const Target&)> check = [](const Target&) {};
  /// Gets the log of a source that did not compile. If a user's text is the cause, refuses that
  /// text by its own file and line: in libclang's words if possible, or else in the log's.
  std::function<void(const Target&, std::string_view)> blame;
};

}  // namespace clfold
