// Words as people type them.
#include <set>

#include "commands.hpp"
#include "refuse.hpp"
#include "strings.hpp"

namespace clfold::cli {
namespace {

bool is_alg(const std::string& name) {
  try {
    parse_alg(name);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Whether the word is one more item for the flag's list, and not a file.
bool continues_list(const std::string& flag, const std::string& word) {
  static const std::set<std::string_view> of_numbers{"--axes", "--shape", "--strides",
                                                     "--dst-shape", "--dst-strides"};
  const std::string first = split(word, ',').front();
  if (flag == "--range")
    return !first.empty() && first.find_first_not_of("+-.0123456789eE") == std::string::npos &&
           first != "--" && !std::filesystem::exists(word);
  const bool fits = flag == "--alg"
                        ? is_alg(first)
                        : of_numbers.contains(flag) && parse_integer<std::int64_t>(first);
  return fits && !std::filesystem::exists(word);
}

}  // namespace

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
  std::vector<std::string> words;
  std::string flag;  // whose value is the last word
  for (const std::string word : typed) {
    if (continues_list(flag, word)) {
      words.back() += (words.back().ends_with(',') ? "" : ",") + word;
      continue;
    }
    const bool has_value = word.starts_with("--") && word.find('=') != std::string::npos;
    const bool is_value =
        !words.empty() && words.back().find('=') == std::string::npos && !word.starts_with("--");
    flag = has_value ? word.substr(0, word.find('=')) : (is_value ? words.back() : "");
    words.push_back(word);
  }
  return words;
}

}  // namespace clfold::cli
