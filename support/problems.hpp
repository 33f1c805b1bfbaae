// Problems, from JSON files and from flags. docs/command-line.md gives the schema.
#pragma once

#include <clfold/descriptor.hpp>
#include <filesystem>
#include <map>
#include <string>

namespace clfold::support {

struct Problem {
  std::string name{};
  ReductionDesc desc{};
};

/// Keys of the schema with their values as typed on a command line, such as "shape" and "64x128".
using Flags = std::map<std::string, std::string>;

/// The problems of a file, each with `flags` in place of its own values. All have been checked.
std::vector<Problem> read_problems(const std::filesystem::path& path, const Flags& flags = {});

/// A problem from flags alone. It has been checked.
Problem make_problem(const Flags& flags);

/// The descriptor that `flags` give for a source that is known already.
ReductionDesc make_desc(const Flags& flags, const TensorDesc& src);

/// The descriptor as a line of text.
std::string describe(const ReductionDesc& desc);

}  // namespace clfold::support
