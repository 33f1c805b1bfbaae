// `verify` and `bench`, which run every problem even if one fails.
#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "benchmark.hpp"
#include "commands.hpp"

namespace clfold::cli {
namespace {

struct Tally {
  int passed = 0;
  int failed = 0;
  int status = 0;
};

/// Calls attempt(problem) for each, and reports on `log` those that throw.
template <class Attempt>
Tally attempt_all(const std::vector<Problem>& problems, std::ostream& log, Attempt attempt) {
  Tally tally;
  for (const Problem& problem : problems) {
    try {
      attempt(problem);
      ++tally.passed;
    } catch (const std::runtime_error& error) {
      log << "FAILED  " << problem.name << ": " << error.what() << std::endl;
      const auto* ours = dynamic_cast<const Error*>(&error);
      const bool bad_input = ours != nullptr && ours->code() == ErrorCode::invalid_argument;
      tally.status = std::max(tally.status, bad_input ? 2 : 1);
      ++tally.failed;
    }
  }
  return tally;
}

Engine announced_engine(const Options& options) {
  Engine engine(options.engine);
  std::cerr << fmt::format("{} on {}, target {}\n", engine.device().name, engine.device().platform,
                           engine.target().name);
  return engine;
}

}  // namespace

int verify(const Options& options) {
  const std::vector<Problem> problems = options.problems();
  const Engine engine = announced_engine(options);
  const Tally tally = attempt_all(problems, std::cout, [&](const Problem& problem) {
    const std::string mismatch =
        support::verify(engine, engine.create(problem.desc, problem.pins), 1);
    if (!mismatch.empty()) throw std::runtime_error(mismatch);
    std::cout << "ok      " << problem.name << std::endl;
  });
  std::cout << tally.passed << " passed, " << tally.failed << " failed\n";
  return tally.status;
}

int bench(const Options& options) {
  const std::vector<Problem> problems = options.problems();
  const Engine engine = announced_engine(options);
  bench::Benchmark benchmark(engine);
  std::size_t width = 4;
  for (const Problem& problem : problems) width = std::max(width, problem.name.size());
  if (!options.json) {
    std::cout << fmt::format("{:{}} {:>10} {:>8} {:>11} {:>11} {:>10}\n", "name", width, "us",
                             "GB/s", "ceiling us", "of ceiling", "launch us");
  }
  auto list = nlohmann::ordered_json::array();
  const Tally tally = attempt_all(problems, std::cerr, [&](const Problem& problem) {
    const bench::Measurement m = benchmark.measure(engine.create(problem.desc, problem.pins));
    list.push_back({{"name", problem.name},
                    {"bytes", m.bytes},
                    {"microseconds", m.microseconds},
                    {"ceiling_microseconds", m.ceiling_microseconds},
                    {"empty_launch_microseconds", m.empty_launch_microseconds}});
    if (options.json) return;
    std::cout << fmt::format("{:{}} {:10.1f} {:8.1f} {:11.1f} {:10.1f}% {:10.1f}", problem.name,
                             width, m.microseconds,
                             static_cast<double>(m.bytes) / m.microseconds / 1e3,
                             m.ceiling_microseconds, 100 * m.ceiling_microseconds / m.microseconds,
                             m.empty_launch_microseconds)
              << std::endl;
  });
  if (options.json) std::cout << list.dump(2) << '\n';
  return tally.status;
}

}  // namespace clfold::cli
