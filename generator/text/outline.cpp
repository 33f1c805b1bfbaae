// What a text of OpenCL C defines at file scope, as far as its tokens tell.
#include "text/tokens.hpp"

namespace clfold {
namespace {

bool is_one_of(std::string_view text, std::string_view characters) {
  return text.size() == 1 && characters.find(text) != std::string_view::npos;
}

int nesting(std::string_view text) {
  return static_cast<int>(is_one_of(text, "([{")) - static_cast<int>(is_one_of(text, ")]}"));
}

bool can_be_declared(const Token& token) {
  return token.is_word() && token.text != "struct" && token.text != "union" &&
         token.text != "enum" && token.text != "_Pragma" && !token.text.starts_with("__");
}

/// `tokens` starts at the function's name.
Function read_function(std::span<const Token> tokens) {
  Function function{.name = tokens[0], .parameters = {""}};
  std::size_t at = 2;
  for (int depth = 0; at < tokens.size() && (depth > 0 || tokens[at].text != ")"); ++at) {
    depth += nesting(tokens[at].text);
    if (depth == 0 && tokens[at].text == ",") function.parameters.emplace_back();
    if (depth == 0 && can_be_declared(tokens[at])) function.parameters.back() = tokens[at].text;
  }
  if (function.parameters.back().empty() || function.parameters.back() == "void")
    function.parameters.pop_back();
  std::size_t end = ++at;
  if (at >= tokens.size() || tokens[at].text != "{") return function;
  for (int depth = 0; end < tokens.size() && (depth > 0 || end == at); ++end)
    depth += nesting(tokens[end].text);
  function.body = tokens.subspan(at, end - at);
  return function;
}

void add_macros_and_enumerators(std::span<const Token> tokens, Outline& outline) {
  bool in_enum = false;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    const Token& next = tokens[i + 1];
    const bool macro = text == "define" && tokens[i].in_directive;
    in_enum = text == "enum" || (in_enum && !is_one_of(text, "};("));
    if (macro) outline.macros.emplace(next.text, tokens[i + 2]);
    if (next.is_word() && (macro || (in_enum && is_one_of(text, "{,"))))
      outline.names.emplace(next.text, next.line);
  }
}

}  // namespace

Outline outline_of(std::span<const Token> tokens) {
  Outline outline;
  add_macros_and_enumerators(tokens, outline);
  int depth = 0;
  bool in_value = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.in_directive) continue;
    depth = std::max(depth + nesting(token.text), 0);
    if (depth > 0) continue;
    in_value = token.text == "=" || (in_value && !is_one_of(token.text, ";,"));
    if (in_value || !can_be_declared(token) || !is_one_of(tokens[i + 1].text, "(;,=[{")) continue;
    outline.names.emplace(token.text, token.line);
    if (tokens[i + 1].text == "(") outline.functions[token.text] = read_function(tokens.subspan(i));
  }
  return outline;
}

}  // namespace clfold
