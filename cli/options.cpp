#include "commands.hpp"
#include "refuse.hpp"

namespace clfold::cli {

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
  return problems;
}

std::vector<Problem> Options::problems_and_programs() const {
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

}  // namespace clfold::cli
