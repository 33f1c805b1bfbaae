#include "values.hpp"

#include <set>

#include "strings.hpp"

namespace clfold {

json parse_json(std::string_view text) {
  constexpr std::size_t most_bytes = 16 << 20;
  constexpr int most_levels = 32;
  if (text.size() > most_bytes) refuse("it has {} bytes; the limit is 16 MiB", text.size());

  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int depth, json::parse_event_t event, json& parsed) {
    using Event = json::parse_event_t;
    if ((event == Event::object_start || event == Event::array_start) && depth >= most_levels) {
      refuse("it nests deeper than the limit of {} levels", most_levels);
    }
    if (event == Event::object_start) open_objects.emplace_back();
    if (event == Event::object_end) open_objects.pop_back();
    if (event == Event::key && !open_objects.back().insert(parsed.get<std::string>()).second) {
      refuse("the key {} appears twice in one object", parsed.dump());
    }
    return event != Event::object_end;
  };
  try {
    // Watching takes quadratic time unless it drops each object, so a second pass keeps them.
    std::ignore = json::parse(text, watch, true, true);
    return json::parse(text, nullptr, true, true);
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    refuse("this is not JSON: {} (the text must be UTF-8)",
           message.substr(message.find(' ') + 1, 300));
  }
}

std::string trimmed(const json& value) {
  if (!value.is_string()) refuse("{} is not a string", shown(value));
  return without_spaces(value.get<std::string>());
}

std::string word(const json& value) { return lower_case(trimmed(value)); }

bool boolean(const json& value) {
  const std::string text = value.is_string() ? word(value) : value.dump();
  if (text == "true" || text == "1") return true;
  if (text == "false" || text == "0") return false;
  refuse("{} is neither true nor false", shown(value));
}

std::int64_t stride(const json& value) {
  const bool open = value.is_null() || (value.is_string() && word(value) == "null");
  return open ? any_extent : number<std::int64_t>(value);
}

std::int64_t extent(const json& value) {
  const std::int64_t size = stride(value);
  if (size < 0 && size != any_extent)
    refuse("{} is a negative extent; write null for any size", size);
  return size;
}

json items(const json& value, std::string_view separators) {
  if (!value.is_string()) return as_list(value);
  std::string text = trimmed(value);
  if (text.empty()) refuse("the value is empty; write a list such as 0,2, or [] for none");
  if ((text.front() == '[' && text.back() == ']') || (text.front() == '(' && text.back() == ')')) {
    text = text.substr(1, text.size() - (text[text.size() - 2] == ',' ? 3 : 2));
  }
  json list = json::array();
  for (std::size_t at = 0, end = 0; end < text.size(); at = end + 1) {
    end = std::min(text.find_first_of(separators, at), text.size());
    list.push_back(text.substr(at, end - at));
  }
  return list;
}

json all_items(const json& value) {
  json all = json::array();
  for (const json& part : as_list(value)) {
    for (const json& item : items(part)) all.push_back(item);
  }
  return all;
}

}  // namespace clfold
