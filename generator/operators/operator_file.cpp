#include "operators/operator_file.hpp"

#include <algorithm>

#include "plan/key_names.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "text/templates.hpp"

namespace clfold {
namespace {

using Tokens = std::vector<Token>;

/// Refuses what would break the code that follows the operator, and be reported there.
void check_self_contained(const Tokens& tokens, std::string_view file) {
  std::vector<int> open_braces;
  bool conditional = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const std::string_view directive = i > 0 && tokens[i - 1].text == "#" ? token.text : "";
    if (token.text == "/*") refuse("{}:{}: this comment has no end", file, token.line);
    if (directive == "include") {
      refuse("{}:{}: an operator is one file, and cannot #include another", file, token.line);
    }
    conditional = conditional || directive.starts_with("if");
    if (token.in_directive) continue;
    if (token.text == "{") open_braces.push_back(token.line);
    if (token.text == "}" && !open_braces.empty()) open_braces.pop_back();
  }
  if (!open_braces.empty() && !conditional) {
    refuse("{}:{}: this {{ is never closed", file, open_braces.back());
  }
}

void check_names(const Outline& outline, std::string_view file) {
  for (const std::string_view given : {"value_t", "value0_t", "value1_t", "value2_t", "value3_t",
                                       "acc_t", "result_t", "index_t", "uindex_t", "TILE"}) {
    if (!outline.names.contains(given)) continue;
    refuse("{}:{}: clfold defines {}; remove this definition, or choose another name", file,
           outline.names.at(given), given);
  }
}

void read_types(OperatorFile& op, const Tokens& tokens, const Declarations& known_types) {
  const Declarations types = read_typedefs(tokens, known_types);
  if (const auto state = types.find(op.name + "_state"); state != types.end())
    op.state = state->second;
  const auto named = std::ranges::find(tokens, op.name + "_params", &Token::text);
  if (named == tokens.end()) return;
  const auto params = types.find(named->text);
  const auto is_scalar = [](const Field& field) {
    return field.name.size() > (field.name == "." ? 1 : 0) && field.lanes * field.elements == 1;
  };
  if (params == types.end() || params->second.empty() || params->second.size() > 16 ||
      !std::ranges::all_of(params->second, is_scalar)) {
    refuse(
        "{}:{}: {} must be a typedef of a struct of 1 to 16 integers and floats, with no bool, "
        "array, vector or #if",
        op.file, named->line, named->text);
  }
  op.params = params->second;
}

/// Finds a function, and checks the number of its parameters.
const Function& contract_function(const OperatorFile& op, const Outline& outline,
                                  std::string_view suffix, std::size_t parameters) {
  const std::string name = fmt::format("{}_{}", op.name, suffix);
  const auto found = outline.functions.find(name);
  const std::string wanted = op.signature(suffix, suffix == "apply" ? op.inputs : op.folded_inputs);
  if (found == outline.functions.end())
    refuse("{}: {} is missing; define {}", op.file, name, wanted);
  if (found->second.parameters.size() != parameters) {
    refuse("{}:{}: {} has {} parameters; it must be {}", op.file, found->second.name.line, name,
           found->second.parameters.size(), wanted);
  }
  const std::span<const Token> body = found->second.body;
  const bool fills_array = suffix == "finish" && op.values > 0;
  if (!body.empty() && !fills_array && std::ranges::none_of(body, [&](const Token& token) {
        return token.text == "return" || outline.macros.contains(token.text);
      })) {
    refuse("{}:{}: {} returns nothing", op.file, found->second.name.line, name);
  }
  return found->second;
}

bool uses(const Function& function, std::size_t parameter) {
  return function.body.empty() ||
         std::ranges::count(function.body, function.parameters[parameter], &Token::text) > 0;
}

/// The text of the operator from a token to the end of its line.
std::string_view rest_of_line(const OperatorFile& op, const Token& token) {
  const std::string_view rest = std::string_view(op.text).substr(
      static_cast<std::size_t>(token.text.data() - op.text.data()));
  return rest.substr(0, rest.find('\n'));
}

/// NAME_VALUES counts only if `finish` takes an array for them, since an operator that has one
/// value may use that name for something else.
int read_values(const OperatorFile& op, const Outline& outline, std::size_t params) {
  const auto finish = outline.functions.find(op.name + "_finish");
  const auto macro = outline.macros.find(op.name + "_VALUES");
  if (finish == outline.functions.end() || finish->second.parameters.size() != 3 + params ||
      macro == outline.macros.end())
    return 0;
  const Token& number = macro->second;
  const std::vector<Token> line = tokenize(rest_of_line(op, number));
  const int values = line.size() == 1 ? parse_integer<int>(number.text).value_or(0) : 0;
  if (values < 1 || values > most_values || number.conditional || number.text[0] == '0') {
    refuse("{}:{}: {}_VALUES must be a plain number from 1 to {}, outside any #if", op.file,
           number.line, op.name, most_values);
  }
  return values;
}

/// How many inputs a function takes, if it has so many `other` parameters.
std::size_t inputs_of(const OperatorFile& op, const Outline& outline, std::string_view suffix,
                      std::size_t other, std::size_t least) {
  const auto found = outline.functions.find(fmt::format("{}_{}", op.name, suffix));
  if (found == outline.functions.end()) return least;
  return std::clamp(found->second.parameters.size(), least + other, max_sources + other) - other;
}

/// NAME_OPTIONAL lists a number for each of the last inputs.
void read_defaults(OperatorFile& op, const Outline& outline) {
  const auto macro = outline.macros.find(op.name + "_OPTIONAL");
  if (macro == outline.macros.end()) return;
  std::string numbers;
  for (const Token& token : tokenize(rest_of_line(op, macro->second))) numbers += token.text;
  op.defaults = split(numbers, ',');
  const auto is_number = [](const std::string& text) {
    return !text.empty() && text.find_first_not_of("-.0123456789") == std::string::npos;
  };
  if (macro->second.conditional || op.defaults.size() >= op.inputs ||
      !std::ranges::all_of(op.defaults, is_number)) {
    refuse(
        "{}:{}: {}_OPTIONAL must list a plain number for each optional input, as in 1, 0, outside "
        "any #if; the first input cannot be optional",
        op.file, macro->second.line, op.name);
  }
}

void read_apply(OperatorFile& op, const Outline& outline, std::size_t params) {
  op.inputs = inputs_of(op, outline, "apply", 2 + params, op.folded_inputs);
  if (uses(contract_function(op, outline, "apply", op.inputs + 2 + params), op.inputs))
    op.uses_index = true;
  if (!outline.names.contains(op.name + "_summary"))
    refuse(
        "{0}: {1}_summary is missing; it is the type that {1}_finish returns and {1}_apply takes",
        op.file, op.name);
  if (outline.functions.contains(op.name + "_left_out"))
    contract_function(op, outline, "left_out", 0);
  read_defaults(op, outline);
}

void read_functions(OperatorFile& op, const Outline& outline) {
  const std::size_t params = op.params ? 1 : 0;
  const std::size_t n = op.inputs = op.folded_inputs = inputs_of(op, outline, "map", 1 + params, 1);
  contract_function(op, outline, "identity", 0);
  op.uses_index = uses(contract_function(op, outline, "map", n + 1 + params), n);
  contract_function(op, outline, "combine", 2 + params);
  op.values = op.applies ? 0 : read_values(op, outline, params);
  op.uses_count =
      uses(contract_function(op, outline, "finish", (op.values > 0 ? 3 : 2) + params), 1);
  const auto absorb = outline.functions.find(op.name + "_absorb");
  op.absorbs = absorb != outline.functions.end() && !absorb->second.name.conditional;
  if (op.absorbs && uses(contract_function(op, outline, "absorb", n + 2 + params), n + 1))
    op.uses_index = true;
  if (op.applies) read_apply(op, outline, params);
}

}  // namespace

const Declarations& library_types() {
  static const Declarations types = [] {
    Declarations all;
    for (const char* name :
         {"comoments", "exponentials/exponentials", "moments", "norms", "positions/positions"})
      all = read_typedefs(tokenize(template_text(fmt::format("arithmetic/{}.cl", name))), all);
    return all;
  }();
  return types;
}

OperatorFile::OperatorFile(std::string_view its_name, std::string_view source,
                           std::string_view its_file, const Declarations& known_types)
    : name(its_name),
      file(its_file.empty() ? name + ".cl" : its_file),
      text(plain_text(source, file, 1)),
      hash(std::hash<std::string>()(text)) {
  if (name.size() > 64 || identifiers(name) != std::vector{its_name} || name[0] <= '9') {
    refuse(
        "{}: an operator cannot be named '{}'; use at most 64 letters, digits and _, with no digit "
        "first",
        file, name);
  }
  const Tokens tokens = within(file, [&] { return live_tokens(text); });
  check_self_contained(tokens, file);
  const Outline outline = outline_of(tokens);
  check_names(outline, file);
  if (std::ranges::count(tokens, name + "_state", &Token::text) == 0) {
    refuse(
        "{}: {}_state is missing; define it as in typedef struct {{ float low, high; }} {}_state; "
        "(names start with the operator's, which is its file's)",
        file, name, name);
  }
  read_types(*this, tokens, known_types);
  uses_power = params && !outline.names.contains("norm_params") &&
               std::ranges::count(tokens, "norm_params", &Token::text) > 0;
  const auto marker = outline.macros.find(name + "_APPLIES");
  applies = marker != outline.macros.end() && !marker->second.conditional;
  read_functions(*this, outline);
  // A macro can reach a parameter without naming it, and an #if can hide the function that counts.
  const std::string merge_macro = name + "_MERGE";
  const auto fraction = outline.macros.find(name + "_FRACTIONAL");
  fractional = fraction != outline.macros.end() && !fraction->second.conditional;
  const auto known =
      std::ranges::count(std::array{fractional, values > 0, applies, !defaults.empty()}, true);
  if (std::cmp_greater(outline.macros.size() - outline.macros.count(merge_macro), known) ||
      std::ranges::any_of(tokens, &Token::conditional)) {
    uses_index = uses_count = true;
  }
  if (const auto macro = outline.macros.find(merge_macro);
      outline.macros.count(merge_macro) == 1 && !macro->second.conditional) {
    merge = within(fmt::format("{}:{}: {}_MERGE", file, macro->second.line, name),
                   [&] { return parse_secondary_alg(macro->second.text); });
  }
  for (const auto& each : outline.names) names.emplace(each.first);
  for (const auto& each : outline.macros) macros.emplace(each.first);
}

std::string OperatorFile::inputs_text() const {
  if (!defaults.empty()) return fmt::format("{} to {} inputs", needed_inputs(), inputs);
  return fmt::format("{} input{}", inputs, inputs == 1 ? "" : "s");
}

std::string OperatorFile::signature(std::string_view function, std::size_t input_count) const {
  const bool tile = function == "absorb";
  std::string elements;
  for (std::size_t i = 0; i < input_count; ++i) {
    const std::string number = input_count > 1 ? std::to_string(i) : "";
    elements +=
        fmt::format("{0}value{1}_t x{1}{2}, ", tile ? "const " : "", number, tile ? "[TILE]" : "");
  }
  const std::string s = name + "_state";
  const std::map<std::string_view, std::string> parameters{
      {"identity", "void"},
      {"map", elements + "long index"},
      {"combine", fmt::format("{0} a, {0} b", s)},
      {"finish",
       s + " s, long count" + (values > 0 ? ", result_t results[" + name + "_VALUES]" : "")},
      {"absorb", fmt::format("{} s, {}const long index[TILE]", s, elements)},
      {"apply", fmt::format("{}long index, {}_summary summary", elements, name)},
      {"left_out", "void"}};
  std::string result = is_among(function, {"finish", "apply", "left_out"}) ? "result_t" : s;
  if (function == "finish" && values > 0) result = "void";
  if (function == "finish" && applies) result = name + "_summary";
  const std::string& list = parameters.at(function);
  return fmt::format("{} {}_{}({}{})", result, name, function, list,
                     params && list != "void" ? ", " + name + "_params params" : "");
}

}  // namespace clfold
