// `verify` and `bench`, which run every problem even if one fails.
#include <fmt/format.h>

#include <atomic>
#include <iostream>
#include <nlohmann/json.hpp>

#include "benchmark.hpp"
#include "files/sources.hpp"
#include "laws.hpp"
#include "parallel.hpp"
#include "progress.hpp"
#include "strings.hpp"

namespace clfold::cli {
namespace {

struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  int status = 0;
};

/// Calls attempt(problem) for each, and prints the line that it returns. A problem that
/// throws is reported on `log`.
template <class Attempt>
Tally attempt_all(const std::vector<Problem>& problems, std::ostream& log, Attempt attempt) {
  Tally tally;
  ProgressBar bar("problems");
  for (const Problem& problem : problems) {
    bar(tally.passed + tally.failed, problems.size());
    try {
      const std::string line = attempt(problem);
      bar.wipe();
      std::cout << line << std::flush;
      ++tally.passed;
    } catch (const std::runtime_error& error) {
      bar.wipe();
      log << "FAILED  " << problem.name << ": " << error.what() << '\n' << std::flush;
      const auto* ours = dynamic_cast<const Error*>(&error);
      const bool bad_input = ours != nullptr && ours->code() == ErrorCode::invalid_argument;
      tally.status = std::max(tally.status, bad_input ? 2 : 1);
      ++tally.failed;
    }
  }
  return tally;
}

/// Runs named checks on all cores, and reports those that fail.
bool pass_all(const std::vector<std::pair<std::string, checking::Check>>& checks) {
  std::atomic<bool> passed = true;
  in_parallel(checks.size(), [&](std::size_t i) {
    const std::string mismatch = checks[i].second();
    if (mismatch.empty()) return;
    std::cerr << fmt::format("FAILED  {}: {}\n", checks[i].first, mismatch);
    passed = false;
  });
  return passed;
}

/// At every 64th problem, compiles the kernels of the next 64 on all cores, while nothing is timed.
void compile_ahead(const Engine& engine, std::span<const Problem> problems, std::size_t next) {
  constexpr std::size_t batch = 64;
  if (next % batch != 0) return;
  in_parallel(std::min(batch, problems.size() - next), [&](std::size_t i) {
    if (!problems[next + i].files.empty()) return;  // whose values are checked before compiling
    try {
      static_cast<void>(engine.create(problems[next + i].desc, problems[next + i].pins));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the problem reports it in its turn
    }
  });
}

/// The files on the command line are .npy sources, or else one file of problems.
std::vector<Problem> problems_to_verify(Options options) {
  if (options.inputs.empty()) return options.problems();
  if (options.inputs.size() == 1 && !lower_case(options.inputs[0]).ends_with(".npy")) {
    options.file = options.inputs[0];
    return options.problems();
  }
  Problem problem = problem_for(options, find_sources(options));
  for (std::size_t i = 0; i < options.inputs.size(); ++i) problem.files[i] = options.inputs[i];
  return {problem};
}

}  // namespace

int verify(const Options& options) {
  const std::vector<Problem> problems = problems_to_verify(options);
  const Engine engine = announced_engine(options.engine);
  const Tally tally = attempt_all(problems, std::cout, [&](const Problem& problem) {
    checking::require_room(engine, problem.desc);
    const std::vector<checking::Bytes> inputs = checking::inputs_for(problem, 1);
    const Reduction reduction = engine.create(problem.desc, problem.pins);
    std::string mismatch = checking::find_broken_law(engine, reduction, inputs);
    if (mismatch.empty()) mismatch = checking::verify(engine, reduction, inputs);
    if (!mismatch.empty()) throw std::runtime_error(mismatch);
    return fmt::format("ok      {}\n", problem.name);
  });
  std::cout << tally.passed << " passed, " << tally.failed << " failed\n";
  return tally.status;
}

int bench(const Options& options) {
  const std::vector<Problem> problems = options.problems();
  const Engine engine = announced_engine(options.engine);
  checking::Benchmark benchmark(engine, options.quick);
  std::size_t width = 4;
  for (const Problem& problem : problems) width = std::max(width, problem.name.size());
  if (!options.json) {
    std::cout << fmt::format("{:{}} {:>10} {:>8} {:>11} {:>11} {:>10}\n", "name", width, "us",
                             "GB/s", "ceiling us", "of ceiling", "launch us");
  }
  auto list = nlohmann::ordered_json::array();
  std::vector<std::pair<std::string, checking::Check>> waiting;
  const Tally tally = attempt_all(problems, std::cerr, [&](const Problem& problem) {
    compile_ahead(engine, problems, static_cast<std::size_t>(&problem - problems.data()));
    auto [m, check] = benchmark.measure(problem);
    if (options.quick) {
      waiting.emplace_back(problem.name, std::move(check));
    } else if (const std::string mismatch = check(); !mismatch.empty()) {
      throw std::runtime_error(mismatch);
    }
    list.push_back({{"name", problem.name},
                    {"bytes", m.bytes},
                    {"microseconds", m.microseconds},
                    {"ceiling_microseconds", m.ceiling_microseconds},
                    {"empty_launch_microseconds", m.empty_launch_microseconds}});
    if (options.json) return std::string();
    return fmt::format("{:{}} {:10.1f} {:8.1f} {:11.1f} {:10.1f}% {:10.1f}\n", problem.name, width,
                       m.microseconds, static_cast<double>(m.bytes) / m.microseconds / 1e3,
                       m.ceiling_microseconds, 100 * m.ceiling_microseconds / m.microseconds,
                       m.empty_launch_microseconds);
  });
  const bool all_right = pass_all(waiting);
  if (options.json) std::cout << list.dump(2) << '\n';
  return std::max(tally.status, all_right ? 0 : 1);
}

}  // namespace clfold::cli
