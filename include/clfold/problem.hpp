// Problems as JSON. docs/command-line.md gives the schema.
#pragma once

#include <clfold/key.hpp>
#include <clfold/program.hpp>
#include <filesystem>
#include <map>

namespace clfold {

struct Problem {
  std::string name{};
  ReductionDesc desc{};  ///< it may hold `any_extent` and `any_stride`
  Pins pins{};
  /// A program of your own to precompile, in place of `desc` and `pins`.
  std::optional<ProgramDesc> program{};
  /// The .npy files that it names, by their number among call_inputs(). Checks and timings take
  /// random values for the other inputs.
  std::map<std::size_t, std::filesystem::path> files{};
  bool partial = false;  ///< to precompile the kernels of a Partial and of streaming too
  /// The extents of the largest array in which the source can lie, if its own are `any_extent`.
  /// Fewer kernels then serve.
  std::vector<std::int64_t> max_shape{};
  bool many = false;  ///< to precompile the kernels of Engine::create_many too
};

/// Keys of the schema, with values as typed on a command line: {{"shape", "64x128"}}. A key that
/// is repeated makes a list, with a value for each input or output.
using ProblemKeys = std::multimap<std::string, std::string>;

/// Reads one JSON object or a list of them, each with `overrides` in place of its own values.
/// Every descriptor is checked, and a problem with no name gets its description. An operator's path
/// counts from the current folder; in a file, from that file's.
CLFOLD_API std::vector<Problem> parse_problems(std::string_view text,
                                               const ProblemKeys& overrides = {});
CLFOLD_API std::vector<Problem> read_problems(const std::filesystem::path& path,
                                              const ProblemKeys& overrides = {});

/// An object on one line, with the keys that differ from their defaults. It gives the shapes and
/// types of `files`, not their names.
CLFOLD_API std::string to_json(const Problem& problem);

}  // namespace clfold
