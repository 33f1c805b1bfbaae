// The commands. Each returns the exit status, and throws on an error.
#pragma once

#include <clfold/clfold.hpp>

namespace clfold::cli {

struct Options {
  std::string file;
  std::string benchdnn;
  std::string tuning_file;
  std::vector<std::string> inputs;   ///< files of tensors
  std::vector<std::string> tensors;  ///< the names of those to take from the files
  std::string output;
  std::string action;  ///< of the cache and bundle commands
  std::string emit;
  std::vector<std::string> targets;  ///< to precompile for
  int jobs = 0;
  std::size_t chunk_size = 0;
  double seconds = TuneOptions().seconds;
  ProblemKeys flags;
  std::vector<std::string> settings;  ///< each FIELD=VALUE
  EngineOptions engine{.log_sink = log_to_stderr};
  bool json = false;
  bool concat = false;
  bool cuda = false;
  bool quick = false;
  bool warns = true;  ///< of settings that no operator takes

  /// Sets the pins of `settings` in each problem, and warns of a setting that no operator takes.
  [[nodiscard]] std::vector<Problem> pinned(std::vector<Problem> problems) const;
  /// From the file if there is one, or else from the flags.
  [[nodiscard]] std::vector<Problem> problems_and_programs() const;
  /// The same without the programs.
  [[nodiscard]] std::vector<Problem> problems() const;
};

/// Makes an engine, and names its device on standard error.
Engine announced_engine(const EngineOptions& options);

/// Refuses outputs that cannot be written, that are one file, or that would replace a file which
/// the problems or the options come from. Call it before long work is spent on them.
void check_outputs(const std::vector<std::string>& outputs, const Options& options,
                   const std::vector<Problem>& problems);

/// Turns a size such as 1.5M into whole bytes. Returns the error, if there is one.
std::string read_size(std::string& text);

/// Joins the words of a list that was typed with spaces, as in --axes 0 2 or --alg min, max.
std::vector<std::string> with_lists_joined(std::span<char*> typed);

int list_devices(const Options& options);
int run(const Options& options);
int show_source(const Options& options);
int show_header(const Options& options);
int show_plan(const Options& options);
int bench(const Options& options);
int verify(const Options& options);
int tune(const Options& options);
int precompile(const Options& options);
int show_bundle(const Options& options);
int manage_cache(const Options& options);

}  // namespace clfold::cli
