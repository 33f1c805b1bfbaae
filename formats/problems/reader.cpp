#include <algorithm>
#include <array>
#include <clfold/problem.hpp>
#include <numeric>
#include <span>

#include "files.hpp"
#include "problems/keys.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {
namespace {

constexpr int format_version = 1;

void set_pins(Pins& pins, const json& value) {
  if (!value.is_object())
    refuse(R"({} is not an object, such as {{"vect_size": 4}})", shown(value));
  for (const auto& [field, pin] : value.items()) {
    if (pin.is_null()) continue;
    pins.set(field, pin.is_string()
                        ? word(pin)
                        : (pin.is_boolean() ? pin.dump() : std::to_string(number<int>(pin))));
  }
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

/// A key that has a value for each input or output, or one for all.
struct OperandKey {
  std::string_view name;
  std::string_view field;  ///< of the input or output

  [[nodiscard]] bool of_output() const { return name.starts_with("dst_"); }
  /// Whether even the value for one operand is a list.
  [[nodiscard]] bool is_list() const { return field == "shape" || field == "strides"; }

  [[nodiscard]] json values(const json& value) const {
    if (!is_list()) return items(value);
    return value.is_array() && !value.empty() && value[0].is_array() ? value : json::array({value});
  }
};

constexpr auto operand_keys = std::to_array<OperandKey>({
    {"src_type", "type"},
    {"shape", "shape"},
    {"strides", "strides"},
    {"offset", "offset"},
    {"src_layout", "layout"},
    {"dst_layout", "layout"},
    {"dst_shape", "shape"},
    {"dst_type", "type"},
    {"dst_strides", "strides"},
    {"dst_offset", "offset"},
});

struct KeyRow {
  std::string_view name;
  void (*set)(Problem&, const json&);
};

void set_range(ReductionDesc& desc, const json& value) {
  const json ends = items(value);
  if (ends.size() != 2) refuse("{} is not two numbers, as in [0, 1]", shown(value));
  desc.range = {number<double>(ends[0]), number<double>(ends[1])};
}

/// Text is a list if it has a comma or brackets.
Quantiles quantiles(const json& value) {
  if (!value.is_array() &&
      (!value.is_string() || value.get<std::string>().find_first_of(",[(") == std::string::npos))
    return number<double>(value);
  return Quantiles::list(
      transformed(items(value), [](const json& q) { return number<double>(q); }));
}

/// A value for each output, or one for all. Null, or none in text, leaves an output without.
void set_initial(ReductionDesc& desc, const json& value) {
  const json list = all_items(value);
  if (list.size() != 1 && list.size() != desc.output_count())
    refuse("there are {} values for {} outputs; give one for each, or one for all", list.size(),
           desc.output_count());
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    const json& each = list[i % list.size()];
    if (!each.is_null() && each != "none") dst_of(desc, i).initial = read_scalar(each);
  }
}

constexpr std::array<KeyRow, 19> keys{{
    {"name",
     [](Problem& p, const json& v) { p.name = v.is_string() ? v.get<std::string>() : v.dump(); }},
    {"axes", [](Problem& p, const json& v) { p.desc.axes = axes(v); }},
    {"keepdims", [](Problem& p, const json& v) { p.desc.keepdims = boolean(v); }},
    {"p", [](Problem& p, const json& v) { p.desc.p = number<double>(v); }},
    {"eps", [](Problem& p, const json& v) { p.desc.eps = number<double>(v); }},
    {"correction", [](Problem& p, const json& v) { p.desc.correction = number<double>(v); }},
    {"params", [](Problem& p, const json& v) { p.desc.params = read_params(v); }},
    {"initial", [](Problem& p, const json& v) { set_initial(p.desc, v); }},
    {"histogram_bins",
     [](Problem& p, const json& v) { p.desc.histogram_bins = number<std::int64_t>(v); }},
    {"range", [](Problem& p, const json& v) { set_range(p.desc, v); }},
    {"q", [](Problem& p, const json& v) { p.desc.q = quantiles(v); }},
    {"method", [](Problem& p, const json& v) { p.desc.method = parse_quantile_method(word(v)); }},
    {"k", [](Problem& p, const json& v) { p.desc.k = number<std::int64_t>(v); }},
    {"skip_nan", [](Problem& p, const json& v) { p.desc.skip_nan = boolean(v); }},
    {"order", [](Problem& p, const json& v) { p.desc.order = parse_order(word(v)); }},
    {"partial", [](Problem& p, const json& v) { p.partial = boolean(v); }},
    {"many", [](Problem& p, const json& v) { p.many = boolean(v); }},
    {"max_shape", [](Problem& p, const json& v) { p.max_shape = numbers(v, extent); }},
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
  std::vector<std::string_view> known{"version", "alg",      "operator",    "map",
                                      "where",   "post_ops", "dst_post_ops"};
  known.insert(known.end(), own_program_keys.begin(), own_program_keys.end());
  known.insert(known.end(), list_keys.begin(), list_keys.end());
  for (const OperandKey& key : operand_keys) known.push_back(key.name);
  for (const KeyRow& key : keys) known.push_back(key.name);
  for (const auto& item : object.items()) {
    if (std::ranges::count(known, item.key()) > 0) continue;
    const std::string typed = word(item.key().substr(0, 80));
    refuse("the key {} is unknown; did you mean \"{}\"?", shown(item.key()),
           std::ranges::min(known, {},
                            [&](std::string_view key) { return edit_distance(typed, key); }));
  }
}

void set_for_each(ReductionDesc& desc, const OperandKey& key, const json& list) {
  const std::size_t count = key.of_output() ? desc.output_count() : desc.input_count();
  if (list.size() != 1 && list.size() != count) {
    refuse("{} has {} values for {} {}; give one for each, or one for all", key.name, list.size(),
           count, key.of_output() ? "outputs" : "inputs");
  }
  for (std::size_t i = 0; i < count; ++i) {
    const json& value = list[i % list.size()];
    if (value.is_null()) continue;
    within(key.name, [&] {
      key.of_output() ? set_tensor_field(dst_of(desc, i), key.field, value)
                      : set_tensor_field(input_of(desc, i), key.field, value);
    });
  }
}

/// There are as many inputs as the operators take, or as a key has values for.
void set_operands(ReductionDesc& desc, const json& object, const std::vector<Operator>& operators) {
  desc.alg = operators.front();
  for (const Operator& op : std::span(operators).subspan(1)) desc.more_outputs.push_back({op});
  std::size_t inputs = std::ranges::max(operators, {}, &Operator::input_count).input_count();
  std::map<std::string_view, json> lists;
  for (const OperandKey& key : operand_keys) {
    const auto list =
        read_key(object, key.name, [&](const json& value) { return key.values(value); });
    if (list) lists[key.name] = *list;
    if (list && !key.of_output()) inputs = std::max(inputs, list->size());
  }
  if (inputs > max_sources) refuse("there are {} inputs; the limit is {}", inputs, max_sources);
  const auto given = lists.find("shape");
  if (given != lists.end() && given->second.size() > 1 && given->second.size() < inputs)
    refuse("this takes {} inputs, but only {} are given", inputs, given->second.size());
  desc.more_inputs.resize(inputs - 1);
  for (const OperandKey& key : operand_keys) {
    if (lists.contains(key.name)) set_for_each(desc, key, lists[key.name]);
  }
}

std::string describe(const TensorDesc& input) {
  std::string text = fmt::format("{} {}", to_string(input.type), shape_text(input.shape));
  if (!input.strides.empty()) text += " with strides " + shape_text(input.strides);
  if (!input.layout.empty()) text += " as " + input.layout;
  if (input.offset != 0) text += fmt::format(" at offset {}", input.offset);
  return text;
}

std::string describe(const ReductionDesc& desc) {
  std::string text;
  for (const Operator& op : algs_of(desc)) {
    text.append(text.empty() ? "" : ", ").append(op.name());
    if (!op.map().empty()) text += fmt::format("({})", op.map());
  }
  text += " of " + describe(desc.src);
  for (const TensorDesc& more : desc.more_inputs) text += " and " + describe(more);
  if (desc.where) text += " where " + describe(*desc.where);
  const auto count = [](std::int64_t n) { return n == any_extent ? "any" : std::to_string(n); };
  if (desc.segments) text += fmt::format(" in {} segments", count(desc.segments->count));
  if (desc.indices) text += fmt::format(" of {} indices", count(desc.indices->count));
  if (desc.keys) text += fmt::format(" in {} bins", count(desc.keys->bins));
  if (desc.axes.list()) text += fmt::format(" over axes {}", *desc.axes.list());
  if (desc.dst.shape) text += " into " + shape_text(*desc.dst.shape);
  for (const PostOp& post_op : desc.dst.post_ops)
    text += fmt::format(" + {}", to_string(post_op.alg));
  if (desc.dst.type && desc.more_outputs.empty())
    text += fmt::format(" to {}", to_string(*desc.dst.type));
  return text;
}

void apply_overrides(json& object, const ProblemKeys& overrides) {
  if (overrides.contains("dst_post_ops")) object.erase("post_ops");
  if (overrides.contains("post_ops")) object.erase("dst_post_ops");
  for (const auto& each : overrides) object[each.first] = json::array();
  for (const auto& [name, text] : overrides) {
    const auto* key = std::ranges::find(operand_keys, name, &OperandKey::name);
    if (overrides.count(name) == 1) {
      object[name] = text;
    } else {
      object[name].push_back(key != operand_keys.end() && key->is_list() ? json::array({text})
                                                                         : json(text));
    }
  }
}

/// Null leaves a key at its default.
void set_keys(Problem& problem, const json& object) {
  for (const KeyRow& key : keys) {
    const json value = object.value(std::string(key.name), json());
    if (!value.is_null()) within(key.name, [&] { key.set(problem, value); });
  }
}

/// Turns the value of dst_post_ops into the list of lists that post_ops takes for the same.
json chain_for_each(const json& value) {
  json chains = json::array();
  for (const json& each : as_list(value)) {
    for (const json& chain : each.is_string() ? items(each) : json::array({each}))
      chains.push_back(chain.is_null() ? json::array() : as_list(chain));
  }
  return chains.size() == 1 ? chains[0] : chains;
}

Problem parse_problem(json object, const ProblemKeys& overrides,
                      const std::filesystem::path& folder) {
  if (!object.is_object()) refuse("{} is not an object", shown(object));
  apply_overrides(object, overrides);
  if (object.contains("entries")) refuse("this is a tuning file, which goes after --tuning or -o");
  // A later version may have keys that this one lacks, so its number is the first thing to report.
  if (!object["version"].is_null()) within("version", [&] { check_version(object["version"]); });
  check_keys(object);
  const auto folder_of = [&](const char* key) { return overrides.contains(key) ? "" : folder; };
  if (!object["program"].is_null()) {
    Problem problem{.program = read_program(object, folder_of("program"), folder_of("operator"))};
    set_keys(problem, object);
    if (problem.name.empty())
      problem.name = "program " + std::filesystem::path(problem.program->file).filename().string();
    return problem;
  }
  for (const std::string_view key : own_program_keys) {
    if (!object[std::string(key)].is_null()) refuse("{} applies only to a program", key);
  }
  const std::vector<Operator> operators = read_operators(object, folder_of("operator"));
  if (object["shape"].is_null()) refuse("shape is missing");
  Problem problem;
  set_operands(problem.desc, object, operators);
  set_keys(problem, object);
  if (!object["histogram_bins"].is_null() && !is_histogram(problem.desc))
    refuse("histogram_bins applies only to histogram");
  if (!object["bins"].is_null() && object["keys"].is_null() && is_histogram(problem.desc))
    refuse("bins is for keys; a histogram takes histogram_bins");
  read_weighted(problem, object);
  if (!object["where"].is_null())
    within("where", [&] { read_mask(problem, object["where"], folder_of("where")); });
  read_lists(problem, object, overrides, folder);
  check(at_smallest_size(problem.desc));
  if (!object["post_ops"].is_null() && !object["dst_post_ops"].is_null())
    refuse("post_ops does not go with dst_post_ops; give each output its whole chain there");
  for (const char* key : {"post_ops", "dst_post_ops"}) {
    if (object[key].is_null()) continue;
    const json chains =
        key == std::string_view("post_ops") ? object[key] : chain_for_each(object[key]);
    within(key, [&] { read_post_ops(problem, chains, folder_of(key)); });
    check(at_smallest_size(problem.desc));
  }
  if (problem.name.empty()) problem.name = describe(problem.desc);
  return problem;
}

std::vector<Problem> parse(std::string_view text, const ProblemKeys& overrides,
                           const std::filesystem::path& folder) {
  const json list = parse_json(text);
  if (!list.is_array()) return {parse_problem(list, overrides, folder)};
  if (list.empty()) refuse("it lists no problem");
  std::vector<Problem> problems;
  for (const json& object : list) {
    problems.push_back(within(fmt::format("problem {}", problems.size() + 1),
                              [&] { return parse_problem(object, overrides, folder); }));
  }
  return problems;
}

}  // namespace

std::vector<Problem> parse_problems(std::string_view text, const ProblemKeys& overrides) {
  return parse(text, overrides, "");
}

std::vector<Problem> read_problems(const std::filesystem::path& path,
                                   const ProblemKeys& overrides) {
  return within(path.string(),
                [&] { return parse(MappedFile(path).text(), overrides, path.parent_path()); });
}

}  // namespace clfold
