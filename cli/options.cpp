#include "bad_input.hpp"
#include "commands.hpp"

namespace clfold::cli {

Pins Options::pins() const {
  Pins result;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      support::bad_input("--set {} has no value; write FIELD=VALUE, as in vect_size=4", setting);
    }
    result.set(setting.substr(0, equals), setting.substr(equals + 1));
  }
  return result;
}

std::vector<support::Problem> Options::problems() const {
  if (!file.empty()) return support::read_problems(file, flags);
  if (flags.empty())
    support::bad_input("no problem given; name a JSON file, or use --alg and --shape");
  return {support::make_problem(flags)};
}

}  // namespace clfold::cli
