#include "text/mesa_guards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "text/tokens.hpp"

namespace clfold {
namespace {

using Tokens = std::span<const Token>;
using Insertions = std::multimap<const char*, std::string>;

/// The runs between separators that lie outside all brackets.
std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  for (std::size_t first = 0, at = 0; at <= tokens.size(); ++at) {
    if (at < tokens.size() && tokens[at].text != separator) {
      at = std::min(closing(tokens, at), tokens.size() - 1);
      continue;
    }
    if (at > first) parts.push_back(tokens.subspan(first, at - first));
    first = at + 1;
  }
  return parts;
}

const char* end_of(const Token& token) { return token.text.data() + token.text.size(); }

void make_volatile(Tokens fields, Insertions& insertions) {
  for (const Tokens field : split_at(fields, ";")) {
    // In a pointer's declaration, the word goes after the star.
    const auto star = std::ranges::find_if(field, [](const Token& token) {
      return token.text == "*" || token.text == "[" || token.text == "{";
    });
    const bool is_pointer = star != field.end() && star->text == "*";
    insertions.emplace(is_pointer ? end_of(*star) : field.front().text.data(), "volatile ");
  }
}

void copy_parameters(Tokens parameters, const Token& body,
                     const std::set<std::string_view>& type_names, Insertions& insertions) {
  for (const Tokens parameter : split_at(parameters, ",")) {
    const bool tagged = parameter.size() == 3 && parameter[0].text == "struct";
    const bool is_long = parameter.size() >= 2 && parameter.end()[-2].text == "long" &&
                         (parameter.size() == 2 || parameter[0].text == "const");
    const bool named = parameter.size() == 2 && type_names.contains(parameter[0].text);
    if (!tagged && !is_long && !named) continue;
    const std::string_view declaration(parameter[0].text.data(), end_of(parameter.back()));
    const std::string given = fmt::format("{}_given", parameter.back().text);
    const std::string value =
        is_long ? fmt::format("upsample((int)({0} >> 32), (uint){0})", given) : given;
    insertions.emplace(end_of(parameter.back()), "_given");
    insertions.emplace(end_of(body),
                       fmt::format(" {} = {};", fmt::join(identifiers(declaration), " "), value));
  }
}

}  // namespace

std::string with_mesa_guards(std::string_view source) {
  std::vector<Token> all = tokenize(source);
  std::erase_if(all, [](const Token& token) { return token.in_directive; });
  const Tokens tokens = all;
  const auto inside = [&](std::size_t open) {
    return tokens.subspan(open + 1, closing(tokens, open) - open - 1);
  };
  const auto is = [&](std::size_t at, std::string_view text) {
    return at < tokens.size() && tokens[at].text == text;
  };
  Insertions insertions;
  std::set<std::string_view> type_names;  // that typedefs give, except to arrays
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (is(at, "typedef")) {
      std::size_t end = at;
      while (end < tokens.size() && !is(end, ";")) end = closing(tokens, end) + 1;
      if (end < tokens.size()) type_names.insert(tokens[end - 1].text);
    }
    const std::size_t open = at + (is(at + 1, "{") ? 1 : 2);  // a tag may come between
    if ((is(at, "struct") || is(at, "union")) && is(open, "{"))
      make_volatile(inside(open), insertions);
    // Only a function has a list of declarations between brackets, and then a body.
    if (is(at, "(") && is(closing(tokens, at) + 1, "{"))
      copy_parameters(inside(at), tokens[closing(tokens, at) + 1], type_names, insertions);
  }
  std::string text;
  const char* copied = source.data();
  for (const auto& [place, insertion] : insertions)
    text.append(std::exchange(copied, place), place).append(insertion);
  return text.append(copied, source.data() + source.size());
}

}  // namespace clfold
