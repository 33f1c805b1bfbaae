// The commands. Each returns the exit status, and throws on an error.
#pragma once

#include <clfold/clfold.hpp>

namespace clfold::cli {

struct Options {
  std::string file;
  std::string benchdnn;
  std::vector<std::string> inputs;  ///< of the run command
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
  bool quick = false;

  /// Sets the pins of `settings` in each problem.
  [[nodiscard]] std::vector<Problem> pinned(std::vector<Problem> problems) const;
  /// From the file if there is one, or else from the flags.
  [[nodiscard]] std::vector<Problem> problems_and_programs() const;
  /// The same without the programs.
  [[nodiscard]] std::vector<Problem> problems() const;
};

/// Makes an engine, and names its device on standard error.
Engine announced_engine(const EngineOptions& options);

/// Refuses a file that cannot be written, before long work is spent on it.
void check_writable(const std::filesystem::path& file);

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
