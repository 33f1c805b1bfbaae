#include "text/tokens.hpp"

#include <algorithm>
#include <array>

#include "refuse.hpp"

namespace clfold {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_name_char(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// The length of the text up to the first `stop` or line break that has no backslash before it.
std::size_t length_to(std::string_view text, char stop) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != stop && text[at] != '\n') {
    const bool escapes =
        text[at] == '\\' && (stop != '\n' || text.substr(at + 1).starts_with('\n'));
    at += escapes ? 2 : 1;
  }
  return std::min(at, text.size());
}

/// The length of the comment or white space that the text starts with.
std::size_t blank_length(std::string_view text) {
  if (text.starts_with("//")) return length_to(text, '\n');
  if (text.starts_with("/*")) return text.find("*/", 2) == none ? 0 : text.find("*/", 2) + 2;
  if (text.starts_with("\\\n")) return 2;
  return std::string_view(" \t\n\f\v").find(text[0]) == none ? 0 : 1;
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with("/*")) return 2;
  if (text[0] == '"' || text[0] == '\'') {
    const std::size_t length = length_to(text, text[0]);
    return text.substr(length).starts_with(text[0]) ? length + 1 : length;
  }
  const auto word = std::ranges::find_if_not(text, is_name_char) - text.begin();
  if (word > 0) return static_cast<std::size_t>(word);
  constexpr std::array<std::string_view, 8> pairs{"&&", "||", "==", "!=", "<=", ">=", "<<", ">>"};
  return std::ranges::count(pairs, text.substr(0, 2)) > 0 ? 2 : 1;
}

enum class Branch { live, dead, unknown };

std::string_view text_at(const std::vector<Token>& all, std::size_t i) {
  return i < all.size() ? all[i].text : "";
}

/// The branch that an #if opens, whose # is all[i].
Branch opened(const std::vector<Token>& all, std::size_t i) {
  const auto at = [&](std::size_t k) { return text_at(all, i + k); };
  const bool guard = i == 0 && at(1) == "ifndef" && at(4) == "define" && at(2) == at(5) &&
                     all.back().text == "endif";
  const bool never =
      at(1) == "if" && at(2) == "0" && i + 3 < all.size() && all[i + 3].line > all[i].line;
  if (guard) return Branch::live;
  return never ? Branch::dead : Branch::unknown;
}

}  // namespace

bool Token::is_word() const { return is_name_char(text[0]); }

std::string plain_text(std::string_view source, std::string_view file, std::size_t most_mib) {
  if (source.size() > most_mib << 20) {
    refuse("{} has {} bytes; the limit is {} MiB", file, source.size(), most_mib);
  }
  if (source.find('\0') != std::string_view::npos) {
    refuse("{} has a zero byte; save it as UTF-8 text, not UTF-16", file);
  }
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  std::string text;
  for (std::size_t i = 0; i < source.size(); ++i) {
    if (!source.substr(i).starts_with("\r\n")) text += source[i] == '\r' ? '\n' : source[i];
  }
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text + (text.ends_with('\\') ? "\n\n" : "\n");
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  int line = 1;
  bool in_directive = false;
  while (!text.empty()) {
    const std::size_t blank = blank_length(text);
    const std::string_view piece = text.substr(0, blank > 0 ? blank : token_length(text));
    in_directive = piece == "#" || (in_directive && piece != "\n");
    if (blank == 0) tokens.push_back({piece, line, in_directive});
    if (piece == "/*") break;
    line += static_cast<int>(std::ranges::count(piece, '\n'));
    text.remove_prefix(piece.size());
  }
  return tokens;
}

std::vector<Token> live_tokens(std::string_view text) {
  const std::vector<Token> all = tokenize(text);
  const auto at = [&](std::size_t i) { return text_at(all, i); };
  std::vector<Branch> open;
  std::vector<Token> tokens;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string_view directive = at(i) == "#" ? at(i + 1) : "";
    if (directive.starts_with("if")) open.push_back(opened(all, i));
    if (open.size() > 63) refuse("line {}: #if nests deeper than the limit of 63", all[i].line);
    if (directive.starts_with("el") && !open.empty())
      open.back() =
          open.back() == Branch::dead && directive == "else" ? Branch::live : Branch::unknown;
    if (directive == "endif" && !open.empty()) open.pop_back();
    if (std::ranges::count(open, Branch::dead) > 0 && at(i) != "/*") continue;
    tokens.push_back(all[i]);
    tokens.back().conditional = std::ranges::count(open, Branch::unknown) > 0;
  }
  return tokens;
}

std::size_t closing(std::span<const Token> tokens, std::size_t at) {
  for (int depth = 0; at < tokens.size(); ++at) {
    depth += static_cast<int>(is_among(tokens[at].text, {"{", "(", "["})) -
             static_cast<int>(is_among(tokens[at].text, {"}", ")", "]"}));
    if (depth <= 0) break;
  }
  return at;
}

std::vector<std::string_view> identifiers(std::string_view text) {
  std::vector<std::string_view> names;
  for (const Token& token : tokenize(text)) {
    if (token.is_word()) names.push_back(token.text);
  }
  return names;
}

}  // namespace clfold
