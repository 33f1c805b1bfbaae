// The keys `alg`, `operator` and `params`.
#include "files.hpp"
#include "operators/parameters.hpp"
#include "problems/keys.hpp"
#include "problems/settings.hpp"
#include "tensors/descriptor.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

Operator read_own(const json& value, const std::filesystem::path& folder) {
  if (value.is_string()) return Operator::from_file(folder / value.get<std::string>());
  if (!value.is_object() || value.size() != 2 || !value.value("source", json()).is_string()) {
    refuse(R"({} is neither a file's name nor an object with "name" and "source")", shown(value));
  }
  return {trimmed(value.value("name", json())), value["source"].get<std::string>()};
}

/// One map serves all operators, and null or "none" leaves an operator without.
void apply_maps(std::vector<Operator>& operators, const json& value) {
  const json maps = as_list(value);
  if (maps.size() != 1 && maps.size() != operators.size())
    refuse("there are {} maps for {} outputs; give one for each, or one for all", maps.size(),
           operators.size());
  for (std::size_t i = 0; i < operators.size(); ++i) {
    const json& map = maps[i % maps.size()];
    if (!map.is_null() && !map.is_string())
      refuse(R"(the map {} is not text, such as "x0 * x1")", shown(map));
    if (!map.is_null() && map != "none") operators[i] = operators[i].over(map.get<std::string>());
  }
}

}  // namespace

Scalar read_scalar(const json& value) {
  const std::string text = value.is_string() ? word(value) : value.dump();
  if (text == "true" || text == "false") return std::int64_t{text == "true" ? 1 : 0};
  const bool whole =
      text.find_first_not_of("-0123456789") == std::string::npos && text.size() <= 20;
  if (!whole) return number<double>(value);
  return text.starts_with('-') ? Scalar(number<std::int64_t>(value))
                               : Scalar(number<std::uint64_t>(value));
}

Operator Operator::from_file(const std::filesystem::path& path) {
  const MappedFile file = within(path.string(), [&] { return MappedFile(path); });
  return {path.stem().string(), file.text(), path.string()};
}

std::vector<Operator> read_operators(const json& object, const std::filesystem::path& folder) {
  const json own = object.value("operator", json());
  std::vector<Operator> defined;
  for (const json& each : own.is_null() ? own : as_list(own)) {
    if (defined.size() == max_outputs)
      refuse("there are too many operators; the limit is {}", max_outputs);
    const Operator op = read_own(each, folder);
    if (std::ranges::count(defined, op.name(), &Operator::name) > 0)
      refuse("two operators are named {}", op.name());
    defined.push_back(op);
  }
  const auto named = [&](const json& name) {
    const auto found = std::ranges::find(defined, trimmed(name), &Operator::name);
    return found != defined.end() ? *found : parse_alg(word(name));
  };
  const auto read = [&](const json& names) { return transformed(all_items(names), named); };
  std::vector<Operator> all = read_key(object, "alg", read).value_or(std::vector<Operator>());
  for (const Operator& op : defined) {
    if (std::ranges::count(all, op) == 0) all.push_back(op);
  }
  if (all.empty()) refuse("alg is missing");
  apply_maps(all, object.value("map", json()));
  return all;
}

std::vector<std::int64_t> formats::read_shape(const std::string& text) {
  return numbers<std::int64_t>(text);
}

bool formats::takes_parameter(const ReductionDesc& desc, std::string_view name) {
  return std::ranges::any_of(algs_of(desc),
                             [&](const Operator& op) { return has_parameter(op, name); });
}

Params read_params(const json& value) {
  Params params;
  if (value.is_object()) {
    for (const auto& item : value.items()) {
      params[item.key()] = within(item.key(), [&] { return read_scalar(item.value()); });
    }
    return params;
  }
  for (const json& item : all_items(value)) {
    const std::string text = trimmed(item);
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) refuse("{} has no value; write NAME=VALUE", shown(item));
    params[trimmed(text.substr(0, equals))] = read_scalar(text.substr(equals + 1));
  }
  return params;
}

}  // namespace clfold
