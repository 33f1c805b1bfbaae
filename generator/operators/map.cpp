#include "operators/map.hpp"

#include "operators/operator_file.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

constexpr std::size_t most_map_bytes = 4096;
constexpr std::size_t most_map_params = 16;

/// Whether OpenCL C or the contract gives the name a meaning.
bool is_reserved(std::string_view name) {
  const std::string_view scalar = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const std::string_view family = name.substr(0, name.find('_') + 1);
  return is_among(scalar, {"bool", "char", "uchar", "short", "ushort", "int", "uint", "long",
                           "ulong", "float", "double", "signed", "unsigned", "const"}) ||
         is_among(name, {"true", "false", "NAN", "INFINITY", "MAXFLOAT", "acc_t"}) ||
         is_among(name.ends_with("_F") ? name.substr(0, name.size() - 2) : name,
                  {"M_E", "M_LOG2E", "M_LOG10E", "M_LN2", "M_LN10", "M_PI", "M_PI_2", "M_PI_4",
                   "M_1_PI", "M_2_PI", "M_2_SQRTPI", "M_SQRT2", "M_SQRT1_2"}) ||
         is_among(family, {"FLT_", "DBL_", "CHAR_", "UCHAR_", "SHRT_", "USHRT_", "INT_", "UINT_",
                           "LONG_", "ULONG_"});
}

/// The number of the input that a name such as x3 stands for.
std::optional<std::size_t> input_named(std::string_view name) {
  if (name == "x") return 0;
  const std::optional<int> number = parse_integer<int>(name.substr(1));
  if (name[0] != 'x' || !number) return {};
  if (std::cmp_greater_equal(*number, max_sources))
    refuse("the map names {}, but the inputs are x0 to x{}", name, max_sources - 1);
  return *number;
}

OperatorMap::Expression read_expression(std::span<const Token> tokens, std::string_view all) {
  if (tokens.empty())
    refuse("the map '{}' has an empty expression; write one such as x0 * x1", all);
  const std::string_view last = tokens.back().text;
  OperatorMap::Expression expression{{tokens.front().text.data(), last.data() + last.size()}};
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view name = tokens[i].text;
    const bool member = i > 0 && tokens[i - 1].text == ".";
    const bool called = i + 1 < tokens.size() && tokens[i + 1].text == "(";
    if (!tokens[i].is_word() || name[0] <= '9' || member || called || is_reserved(name)) continue;
    if (const std::optional<std::size_t> input = input_named(name)) {
      expression.inputs.emplace(name, *input);
    } else {
      expression.params.emplace(name);
    }
  }
  return expression;
}

/// Refuses what could reach beyond the expression, in a kernel or in a comment that quotes it.
void check_characters(std::string_view text) {
  for (const char c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 &&
        std::string_view(" _.,()+-*/%<>=!&|^~?:").find(c) == std::string_view::npos)
      refuse("the map may hold only names, numbers, operators and round brackets, but is '{}'",
             text);
  }
  for (const std::string_view mark : {"//", "/*", "*/", "??", "%:", "<%", "%>", "<:", ":>"}) {
    if (text.find(mark) != std::string_view::npos)
      refuse("the map '{}' may not hold {}", text, mark);
  }
  if (text.find("**") != std::string_view::npos)
    refuse("the map '{}' is OpenCL C, which has no **; use pow(x, y)", text);
}

}  // namespace

std::optional<std::size_t> OperatorMap::Expression::choice() const {
  return inputs.contains(text) ? std::optional(inputs.at(text)) : std::nullopt;
}

OperatorMap::OperatorMap(std::string_view given) : text(given) {
  if (given.size() > most_map_bytes)
    refuse("the map has {} bytes; the limit is {}", given.size(), most_map_bytes);
  std::ranges::replace_if(
      text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
  check_characters(text);
  const std::vector<Token> tokens = tokenize(text);
  std::size_t start = 0;
  for (std::size_t at = 0; at <= tokens.size(); ++at) {
    if (at == tokens.size() || tokens[at].text == ",") {
      expressions.push_back(read_expression(std::span(tokens).subspan(start, at - start), text));
      start = at + 1;
      continue;
    }
    at = tokens[at].text == ")" ? tokens.size() : closing(tokens, at);
    if (at >= tokens.size()) refuse("the brackets of the map '{}' do not match", text);
  }
  std::vector<std::string_view> texts;
  for (const Expression& expression : expressions) {
    texts.emplace_back(expression.text);
    params.insert(expression.params.begin(), expression.params.end());
    for (const auto& input : expression.inputs) inputs = std::max(inputs, input.second + 1);
  }
  text = fmt::format("{}", fmt::join(texts, ", "));
  if (params.size() > most_map_params)
    refuse("the map has {} parameters; the limit is {}", params.size(), most_map_params);
}

Operator Operator::over(std::string_view map) const {
  if (map_) refuse("{} has the map '{}' already", name(), map_->text);
  Operator mapped = *this;
  mapped.map_ = std::make_shared<const OperatorMap>(map);
  const OperatorFile& file = OperatorFile::of(*this);
  if (const std::size_t given = mapped.map_->expressions.size(); !file.takes(given))
    refuse("{} takes {}, but the map '{}' gives {}", name(), file.inputs_text(), mapped.map(),
           given);
  return mapped;
}

std::string_view Operator::map() const { return map_ ? std::string_view(map_->text) : ""; }

std::size_t Operator::input_count() const {
  return map_ ? map_->inputs : OperatorFile::of(*this).needed_inputs();
}

std::size_t folded_sources(const Operator& op) {
  const std::size_t arguments = OperatorFile::of(op).folded_inputs;
  const OperatorMap* map = OperatorMap::of(op);
  if (map == nullptr) return arguments;
  std::size_t sources = 0;
  for (const OperatorMap::Expression& expression : std::span(map->expressions).first(arguments)) {
    for (const auto& input : expression.inputs) sources = std::max(sources, input.second + 1);
  }
  return sources;
}

Operator with_all_inputs(const Operator& op, std::size_t sources) {
  const OperatorFile& file = OperatorFile::of(op);
  if (file.defaults.empty()) return op;
  std::vector<std::string> all;
  if (const OperatorMap* map = OperatorMap::of(op)) {
    all = transformed(map->expressions, &OperatorMap::Expression::text);
  } else {
    while (all.size() < std::min(sources, file.inputs))
      all.push_back(fmt::format("x{}", all.size()));
  }
  while (all.size() < file.inputs)
    all.push_back(file.defaults.at(all.size() - file.needed_inputs()));
  return OperatorMap::without(op).over(fmt::format("{}", fmt::join(all, ", ")));
}

}  // namespace clfold
