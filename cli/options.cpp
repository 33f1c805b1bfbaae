#include <iostream>

#include "benchdnn.hpp"
#include "commands.hpp"
#include "problems/settings.hpp"
#include "refuse.hpp"

namespace clfold::cli {
namespace {

/// A flag is fine if any of the problems takes it, but a file's value is meant for its own problem.
void warn_of_unused(const std::string& name, double ReductionDesc::*value, const ProblemKeys& flags,
                    const std::vector<Problem>& problems) {
  const auto takes = [&](const Problem& each) { return formats::takes_parameter(each.desc, name); };
  if (flags.contains(name) && std::ranges::any_of(problems, takes)) return;
  for (const Problem& problem : problems) {
    if (takes(problem) || (!flags.contains(name) && problem.desc.*value == ReductionDesc().*value))
      continue;
    std::cerr << fmt::format(
        "clfold: warning: {}{} is ignored, since no operator of '{}' takes it\n",
        flags.contains(name) ? "--" : "", name, problem.name);
    return;
  }
}

}  // namespace

std::vector<Problem> Options::pinned(std::vector<Problem> problems) const {
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      refuse("--set {} has no value; write FIELD=VALUE, as in vect_size=4", setting);
    }
    for (Problem& problem : problems) {
      problem.pins.set(setting.substr(0, equals), setting.substr(equals + 1));
    }
  }
  if (!warns) return problems;
  warn_of_unused("p", &ReductionDesc::p, flags, problems);
  warn_of_unused("eps", &ReductionDesc::eps, flags, problems);
  warn_of_unused("correction", &ReductionDesc::correction, flags, problems);
  return problems;
}

std::vector<Problem> Options::problems_and_programs() const {
  if (!benchdnn.empty()) return pinned(formats::read_benchdnn(benchdnn, flags));
  if (!file.empty()) return pinned(read_problems(file, flags));
  if (flags.empty()) refuse("no problem given; name a JSON file, or use --alg and --shape");
  return pinned(parse_problems("{}", flags));
}

std::vector<Problem> Options::problems() const {
  std::vector<Problem> all = problems_and_programs();
  std::erase_if(all, [](const Problem& problem) { return problem.program.has_value(); });
  if (all.empty()) refuse("{} has only programs, which are for precompile and source", file);
  return all;
}

Engine announced_engine(const EngineOptions& options) {
  Engine engine(options);
  std::cerr << fmt::format("{} on {}, target {}\n", engine.device().name, engine.device().platform,
                           engine.target().name);
  return engine;
}

}  // namespace clfold::cli
