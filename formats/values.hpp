// JSON values as people write them: a number or a list may also be text, as on a command line.
#pragma once

#include <charconv>
#include <clfold/descriptor.hpp>
#include <nlohmann/json.hpp>

#include "refuse.hpp"

namespace clfold {

using nlohmann::json;

/// Reads UTF-8 JSON, which may have comments. Refuses a repeated key, and text over 16 MiB or
/// 32 levels.
CLFOLD_API json parse_json(std::string_view text);

/// JSON text on one line. Bytes that are not UTF-8 are replaced.
std::string dumped(const auto& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

/// The start of that text, for a message.
inline std::string shown(const json& value) { return dumped(value).substr(0, 80); }

/// The value of a key that is there and not null, as `read` takes it. Errors name the key.
template <class Read>
auto read_key(const json& object, std::string_view key, Read read) {
  const json value = object.value(std::string(key), json());
  using Result = std::optional<decltype(read(value))>;
  return value.is_null() ? Result() : within(key, [&] { return read(value); });
}

/// A list as it is, and anything else as a list of one.
inline json as_list(const json& value) { return value.is_array() ? value : json::array({value}); }

/// A string value without the spaces around it.
std::string trimmed(const json& value);
/// The same in lower case.
std::string word(const json& value);

bool boolean(const json& value);
inline Type type_named(const json& value) { return parse_type(word(value)); }

/// Null is `any_extent`.
std::int64_t extent(const json& value);
std::int64_t stride(const json& value);

/// The items of a JSON list, or of text such as "a,b", "[]" or "(3,)". Anything else is one item.
json items(const json& value, std::string_view separators = ",");

/// The items of a flag that is repeated, and may have a list each time.
json all_items(const json& value);

template <class Number>
Number number(const json& value) {
  std::string text = value.is_string() ? word(value) : value.dump();
  if (text.starts_with('+')) text.erase(0, 1);
  // Python and spreadsheets write whole numbers as 64.0.
  if (std::is_integral_v<Number> && text.ends_with(".0")) text.resize(text.size() - 2);
  // Read as a list, 1,000,000 would be 1 x 0 x 0.
  if (std::is_integral_v<Number> && text.size() > 1 && text[0] == '0' &&
      std::isdigit(text[1]) != 0) {
    refuse("{} starts with a zero; write numbers with no separator between thousands",
           shown(value));
  }
  Number result{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), result);
  if (error == std::errc::result_out_of_range) refuse("{} is out of range", shown(value));
  if (error != std::errc() || end != text.data() + text.size()) {
    refuse("{} is not a {}number", shown(value), std::is_integral_v<Number> ? "whole " : "");
  }
  return result;
}

/// A JSON list, one number, or text such as "64x128" or "0, 2".
template <class Number>
std::vector<Number> numbers(const json& value, Number (*read)(const json&) = number<Number>) {
  const bool wraps_text = value.is_array() && value.size() == 1 && value[0].is_string();
  std::vector<Number> list;
  for (const json& item : items(wraps_text ? value[0] : value, "xX,")) list.push_back(read(item));
  return list;
}

}  // namespace clfold
