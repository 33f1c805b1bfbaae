// OpenCL C as a list of tokens, with no preprocessing, and the names that the tokens define.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

/// A name or number, a quoted literal, a comparison, shift or logical operator, one other
/// character, or the "/*" of a comment with no end.
struct Token {
  std::string_view text;
  int line = 0;
  bool in_directive = false;  ///< on a line that starts with #
  bool conditional = false;   ///< after an #if; only `live_tokens` sets it

  [[nodiscard]] bool is_word() const;
};

/// A user's text with plain line breaks, one at its end, and no byte order mark.
std::string plain_text(std::string_view source, std::string_view file, std::size_t most_mib);

/// Leaves out comments and white space.
std::vector<Token> tokenize(std::string_view text);

/// Also leaves out what is under `#if 0`. Marks the tokens under any other #if but an include
/// guard.
std::vector<Token> live_tokens(std::string_view text);

/// The place of the bracket that closes the one at `at`, or the end. For any other token, `at`.
std::size_t closing(std::span<const Token> tokens, std::size_t at);

inline bool is_among(std::string_view text, std::initializer_list<std::string_view> texts) {
  return std::ranges::count(texts, text) > 0;
}

/// The names and numbers among the tokens.
std::vector<std::string_view> identifiers(std::string_view text);

struct Function {
  Token name;
  std::vector<std::string_view> parameters{};  ///< the last name in each
  std::span<const Token> body{};
};

struct Outline {
  std::map<std::string_view, int> names{};  ///< with the line of each
  std::map<std::string_view, Function> functions{};
  std::multimap<std::string_view, Token> macros{};  ///< with the first token of each
};

/// What the tokens define at file scope. The outline points into them.
Outline outline_of(std::span<const Token> tokens);

}  // namespace clfold
