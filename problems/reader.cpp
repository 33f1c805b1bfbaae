#include <algorithm>
#include <array>
#include <charconv>
#include <clfold/problem.hpp>
#include <cmath>
#include <numeric>

#include "files.hpp"
#include "json_text.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

using nlohmann::json;

constexpr int format_version = 1;

std::string shown(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace).substr(0, 80);
}

/// A string value in lower case, without the spaces around it.
std::string word(const json& value) {
  if (!value.is_string()) refuse("{} is not a string", shown(value));
  std::string text = value.get<std::string>();
  text.erase(text.find_last_not_of(" \t") + 1).erase(0, text.find_first_not_of(" \t"));
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

template <class Number>
Number number(const json& value) {
  std::string text = value.is_string() ? word(value) : value.dump();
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

/// A JSON list, one number, or text such as "64x128", "0, 2", "[]" or "(3,)".
template <class Number>
std::vector<Number> numbers(const json& value, Number (*read)(const json&) = number<Number>) {
  std::vector<Number> list;
  if (value.is_array()) {
    for (const json& item : value) list.push_back(read(item));
  } else if (!value.is_string()) {
    list.push_back(read(value));
  } else {
    std::string text = word(value);
    if (text.empty()) refuse("the value is empty; write a list such as 0,2, or [] for none");
    if ((text.front() == '[' && text.back() == ']') ||
        (text.front() == '(' && text.back() == ')')) {
      text = text.substr(1, text.size() - (text[text.size() - 2] == ',' ? 3 : 2));
    }
    for (std::size_t at = 0, end = 0; end < text.size(); at = end + 1) {
      end = std::min(text.find_first_of("x,", at), text.size());
      list.push_back(read(text.substr(at, end - at)));
    }
  }
  return list;
}

std::int64_t extent(const json& value) {
  if (value.is_null() || (value.is_string() && word(value) == "null")) return any_extent;
  const auto size = number<std::int64_t>(value);
  if (size < 0) refuse("{} is a negative extent; write null for any size", size);
  return size;
}

void set_pins(Pins& pins, const json& value) {
  if (!value.is_object())
    refuse(R"({} is not an object, such as {{"vect_size": 4}})", shown(value));
  for (const auto& [field, pin] : value.items()) {
    if (pin.is_null()) continue;
    pins.set(field, pin.is_string() ? word(pin) : std::to_string(number<int>(pin)));
  }
}

bool boolean(const json& value) {
  const std::string text = value.is_string() ? word(value) : value.dump();
  if (text == "true" || text == "1") return true;
  if (text == "false" || text == "0") return false;
  refuse("{} is neither true nor false", shown(value));
}

Axes axes(const json& value) {
  if (value.is_string() && word(value) == "all") return Axes::all();
  if (value.is_string() && word(value) == "none") {
    refuse("none could mean either; write all for NumPy's None, or [] to reduce nothing");
  }
  return Axes(numbers<int>(value));
}

void check_version(const json& value) {
  if (number<int>(value) == format_version) return;
  refuse("{} is not one that this clfold reads; it reads {}", shown(value), format_version);
}

struct KeyRow {
  std::string_view name;
  void (*set)(Problem&, const json&);
};

constexpr std::array<KeyRow, 18> keys{{
    {"version", [](Problem&, const json& v) { check_version(v); }},
    {"name",
     [](Problem& p, const json& v) { p.name = v.is_string() ? v.get<std::string>() : v.dump(); }},
    {"alg", [](Problem& p, const json& v) { p.desc.alg = parse_alg(word(v)); }},
    {"src_type", [](Problem& p, const json& v) { p.desc.src.type = parse_type(word(v)); }},
    {"shape", [](Problem& p, const json& v) { p.desc.src.shape = numbers(v, extent); }},
    {"strides", [](Problem& p, const json& v) { p.desc.src.strides = numbers<std::int64_t>(v); }},
    {"offset", [](Problem& p, const json& v) { p.desc.src.offset = number<std::int64_t>(v); }},
    {"axes", [](Problem& p, const json& v) { p.desc.axes = axes(v); }},
    {"keepdims", [](Problem& p, const json& v) { p.desc.keepdims = boolean(v); }},
    {"dst_type", [](Problem& p, const json& v) { p.desc.dst.type = parse_type(word(v)); }},
    {"dst_strides",
     [](Problem& p, const json& v) { p.desc.dst.strides = numbers<std::int64_t>(v); }},
    {"dst_offset", [](Problem& p, const json& v) { p.desc.dst.offset = number<std::int64_t>(v); }},
    {"p", [](Problem& p, const json& v) { p.desc.p = number<double>(v); }},
    {"eps", [](Problem& p, const json& v) { p.desc.eps = number<double>(v); }},
    {"correction", [](Problem& p, const json& v) { p.desc.correction = number<double>(v); }},
    {"skip_nan", [](Problem& p, const json& v) { p.desc.skip_nan = boolean(v); }},
    {"order", [](Problem& p, const json& v) { p.desc.order = parse_order(word(v)); }},
    {"set", [](Problem& p, const json& v) { set_pins(p.pins, v); }},
}};

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = std::exchange(diagonal, row[j]) + (c == b[j - 1] ? 0 : 1);
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

void check_keys(const json& object) {
  for (const auto& item : object.items()) {
    if (std::ranges::count(keys, item.key(), &KeyRow::name) > 0) continue;
    const std::string typed = word(item.key().substr(0, 80));
    const KeyRow nearest = std::ranges::min(
        keys, {}, [&](const KeyRow& key) { return edit_distance(typed, key.name); });
    refuse("the key {} is unknown; did you mean \"{}\"?", shown(item.key()), nearest.name);
  }
}

std::string describe(const ReductionDesc& desc) {
  std::vector<std::string> extents;
  for (const std::int64_t size : desc.src.shape) {
    extents.push_back(size == any_extent ? "null" : std::to_string(size));
  }
  std::string text = fmt::format("{} of {} [{}]", to_string(desc.alg), to_string(desc.src.type),
                                 fmt::join(extents, ", "));
  if (!desc.src.strides.empty()) text += fmt::format(" with strides {}", desc.src.strides);
  if (desc.src.offset != 0) text += fmt::format(" at offset {}", desc.src.offset);
  if (desc.axes.list()) text += fmt::format(" over axes {}", *desc.axes.list());
  if (desc.dst.type) text += fmt::format(" to {}", to_string(*desc.dst.type));
  return text;
}

/// Null leaves a key at its default.
Problem parse_problem(json object, const ProblemKeys& overrides) {
  if (!object.is_object()) refuse("{} is not an object", shown(object));
  object.update(overrides);
  // A later version may have keys that this one lacks, so its number is the first thing to report.
  if (object.contains("version")) within("version", [&] { check_version(object["version"]); });
  check_keys(object);
  for (const char* name : {"alg", "shape"}) {
    if (object.value(name, json()).is_null()) refuse("{} is missing", name);
  }
  Problem problem;
  for (const KeyRow& key : keys) {
    const auto found = object.find(std::string(key.name));
    if (found == object.end() || found->is_null()) continue;
    within(key.name, [&] { key.set(problem, *found); });
  }
  ReductionDesc smallest = problem.desc;
  std::ranges::replace(smallest.src.shape, any_extent, 1);
  destination(smallest);
  if (problem.name.empty()) problem.name = describe(problem.desc);
  return problem;
}

}  // namespace

std::vector<Problem> parse_problems(std::string_view text, const ProblemKeys& overrides) {
  const json list = parse_json(text);
  if (!list.is_array()) return {parse_problem(list, overrides)};
  if (list.empty()) refuse("it lists no problem");
  std::vector<Problem> problems;
  for (const json& object : list) {
    problems.push_back(within(fmt::format("problem {}", problems.size() + 1),
                              [&] { return parse_problem(object, overrides); }));
  }
  return problems;
}

std::vector<Problem> read_problems(const std::filesystem::path& path,
                                   const ProblemKeys& overrides) {
  return within(path.string(), [&] { return parse_problems(MappedFile(path).text(), overrides); });
}

}  // namespace clfold
