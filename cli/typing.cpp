// Words as people type them.
#include <set>

#include "commands.hpp"
#include "refuse.hpp"
#include "strings.hpp"

namespace clfold::cli {

std::string read_size(std::string& text) {
  std::map<std::string, double> units{{"b", 1}};
  for (double unit = 1; const std::string prefix : {"k", "m", "g", "t", "p", "e"})
    units[prefix] = units[prefix + "b"] = units[prefix + "i"] = units[prefix + "ib"] = unit *= 1024;
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const auto unit = units.find(*end == '\0' ? "b" : lower_case(without_spaces(end)));
  if (unit == units.end() || end == text.c_str())
    return text + " is no size; write one such as 64M or 1.5G";
  text = fmt::format("{:.0f}", number * unit->second);
  return "";
}

std::vector<std::string> with_lists_joined(std::span<char*> typed) {
  static const std::set<std::string_view> of_numbers{"--axes", "--shape", "--strides",
                                                     "--dst-shape", "--dst-strides"};
  const auto continues = [](std::string_view flag, const std::string& list,
                            const std::string& word) {
    const bool is_number = word.find_first_not_of("-,0123456789") == std::string::npos &&
                           word.find_first_of("0123456789") != std::string::npos;
    const auto is_alg = [&](Alg alg) {
      return word == to_string(alg) || word.starts_with(std::string(to_string(alg)) + ',');
    };
    const bool fits =
        of_numbers.contains(flag)
            ? is_number
            : flag == "--alg" && (list.ends_with(',') || std::ranges::any_of(all_algs(), is_alg));
    return fits && (is_number || !word.starts_with('-')) && !std::filesystem::exists(word);
  };
  std::vector<std::string> words;
  for (const std::string word : typed) {
    if (words.size() < 2 || !continues(words[words.size() - 2], words.back(), word)) {
      words.push_back(word);
    } else {
      words.back() += (words.back().ends_with(',') ? "" : ",") + word;
    }
  }
  return words;
}

}  // namespace clfold::cli
