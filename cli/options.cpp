#include <unistd.h>

#include <iostream>

#include "benchdnn.hpp"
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

void check_writable(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::absolute(file).parent_path();
  if (fs::is_directory(folder) && access(folder.c_str(), W_OK) == 0 && !fs::is_directory(file))
    return;
  refuse(
      "{} cannot be written; name a file in a folder that exists, and that you can write to, with "
      "-o",
      file.string());
}

}  // namespace clfold::cli
