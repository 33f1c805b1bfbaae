// Pins that measured faster than the planner's own choice. docs/tuning.md gives the format.
#pragma once

#include <clfold/problem.hpp>
#include <stop_token>

namespace clfold {

struct TuningEntry {
  std::string device{};  ///< its name
  std::string target{};
  /// What was timed. Its pins won, and apply to all of its class; it has none if nothing won.
  Problem problem{};
  double microseconds = 0;
  double untuned_microseconds = 0;
  int candidates = 0;  ///< that were checked and timed
  int rejected = 0;    ///< that gave a wrong result
};

struct Tuning {
  /// Of two entries for one device, target and class, the later counts.
  std::vector<TuningEntry> entries{};

  CLFOLD_API static Tuning from_file(const std::filesystem::path& path);
  CLFOLD_API static Tuning from_json(std::string_view text);
  [[nodiscard]] CLFOLD_API std::string to_json() const;
  /// Writes a file that appears whole or not at all.
  CLFOLD_API void save(const std::filesystem::path& path) const;

  /// Adds the entries of `newer`, in place of any for the same device, target and class.
  CLFOLD_API void merge(const Tuning& newer);
};

struct TuneOptions {
  double seconds = 60;  ///< for the searches of all the problems together
  /// Called with the milliseconds used so far and their total. What it throws ends the work, and
  /// reaches the caller.
  std::function<void(std::size_t, std::size_t)> progress{};
  Tuning earlier{};  ///< whose winners are tried first, however short the time
  /// Ends the work early. The search in progress keeps its best so far, and no other begins.
  std::stop_token stop{};
};

class Engine;

/// Searches for the fastest pins on the engine's device, once for each class among the problems. A
/// problem's own pins stay fixed, and win only if the result beats the plan with none. The engine's
/// own tuning is neither used nor changed.
CLFOLD_API Tuning tune(const Engine& engine, const std::vector<Problem>& problems,
                       const TuneOptions& options = {});

}  // namespace clfold
