#include "text/constants.hpp"

#include <array>
#include <functional>

#include "strings.hpp"
#include "text/tokens.hpp"

namespace clfold {
namespace {

using Value = std::optional<std::int64_t>;

struct Binary {
  std::string_view text;
  int precedence;
  std::int64_t (*apply)(std::int64_t, std::int64_t);
};

template <class Operation>
std::int64_t applied(std::int64_t a, std::int64_t b) {
  return Operation()(a, b);
}

constexpr int above_logic = 3;
constexpr auto binaries = std::to_array<Binary>({
    {"||", 1, applied<std::logical_or<>>},
    {"&&", 2, applied<std::logical_and<>>},
    {"==", 3, applied<std::equal_to<>>},
    {"!=", 3, applied<std::not_equal_to<>>},
    {"<", 4, applied<std::less<>>},
    {"<=", 4, applied<std::less_equal<>>},
    {">", 4, applied<std::greater<>>},
    {">=", 4, applied<std::greater_equal<>>},
    {"+", 5, applied<std::plus<>>},
    {"-", 5, applied<std::minus<>>},
    {"*", 6, applied<std::multiplies<>>},
    {"/", 6, applied<std::divides<>>},
});

/// Folds one definition. A place is a token's number, and a range of places leaves out its end.
class Folder {
 public:
  Folder(std::string_view text, const Constants& constants)
      : text_(text), tokens_(tokenize(text)), constants_(constants) {}

  /// The value of a macro whose whole body is a constant.
  [[nodiscard]] std::optional<std::pair<std::string, std::int64_t>> macro() const {
    std::size_t at = 3;
    if (word(1) != "define" || at >= tokens_.size() || begin(at) == end(2)) return {};
    const Value value = expression(at, 1);
    if (!value || at < tokens_.size()) return {};
    return std::pair(std::string(word(2)), *value);
  }

  /// The text after one more fold, if any is left to make.
  [[nodiscard]] std::optional<std::string> fold_once() const {
    for (std::size_t at = 1; at < tokens_.size(); ++at) {
      std::optional<std::string> folded;
      if (word(at) == "if") folded = fold_if(at);
      if (word(at) == "for") folded = drop_idle_loop(at);
      if (word(at) == "return") folded = drop_unreachable(at);
      if (is_among(word(at - 1), {"(", "[", "{", ",", ";", "=", "?", ":", "return"}) && !folded)
        folded = fold_operator(at);
      if (folded) return folded;
    }
    return {};
  }

 private:
  [[nodiscard]] std::string_view word(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }
  [[nodiscard]] std::size_t begin(std::size_t at) const {
    return static_cast<std::size_t>(tokens_[at].text.data() - text_.data());
  }
  [[nodiscard]] std::size_t end(std::size_t at) const { return begin(at) + word(at).size(); }
  [[nodiscard]] std::string_view span(std::size_t first, std::size_t last) const {
    return text_.substr(begin(first), end(last - 1) - begin(first));
  }

  [[nodiscard]] std::string replaced(std::size_t first, std::size_t last,
                                     std::string_view with) const {
    return std::string(text_).replace(begin(first), span(first, last).size(), with);
  }

  Value operand(std::size_t& at) const {
    const std::string_view text = word(at++);
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    if (const auto known = constants_.find(text); known != constants_.end()) return known->second;
    if (text == "!" || text == "(") {
      const Value inner = text == "!" ? operand(at) : expression(at, 1);
      if (text == "!") return inner ? Value(*inner == 0) : inner;
      return word(at++) == ")" ? inner : Value();
    }
    return parse_integer<std::int64_t>(text);
  }

  /// Reads operators of at least this precedence, and moves `at` past them.
  Value expression(std::size_t& at, int precedence) const {
    Value value = operand(at);
    while (value) {
      const auto* binary = std::ranges::find(binaries, word(at), &Binary::text);
      if (binary == binaries.end() || binary->precedence < precedence) break;
      const Value right = expression(++at, binary->precedence + 1);
      value = right && (*right != 0 || binary->text != "/") ? Value(binary->apply(*value, *right))
                                                            : Value();
    }
    return value;
  }

  /// The first of the `stops` from `at` on that is in no inner brackets, or else a closing bracket.
  [[nodiscard]] std::size_t find(std::size_t at,
                                 std::initializer_list<std::string_view> stops) const {
    while (at < tokens_.size() && !is_among(word(at), stops) &&
           !is_among(word(at), {")", "]", "}"})) {
      if (is_among(word(at), {"(", "[", "{"})) at = find(at + 1, {});
      if (word(at) == "?") at = find(at + 1, {":"});
      ++at;
    }
    return at;
  }

  [[nodiscard]] std::size_t statement_end(std::size_t at) const {
    while (tokens_[at].in_directive) ++at;
    if (word(at) == "{") return find(at + 1, {}) + 1;
    if (!is_among(word(at), {"if", "for", "while"})) return find(at, {";"}) + 1;
    const std::size_t after = statement_end(find(at + 2, {}) + 1);
    return word(at) == "if" && word(after) == "else" ? statement_end(after + 1) : after;
  }

  [[nodiscard]] bool is_in_a_block(std::size_t statement) const {
    return is_among(word(last_code_before(statement)), {";", "{", "}"});
  }

  /// Drops statements with their lines, and with the comments and pragmas above them.
  [[nodiscard]] std::string without(std::size_t first, std::size_t last) const {
    if (!is_in_a_block(first)) return replaced(first, last, "{}");
    if (tokens_[first - 1].line == tokens_[first].line) return replaced(first, last, "");
    const std::size_t from = text_.find('\n', end(last_code_before(first))) + 1;
    return std::string(text_).erase(from, text_.find('\n', end(last - 1)) + 1 - from);
  }

  [[nodiscard]] std::size_t last_code_before(std::size_t at) const {
    while (tokens_[at - 1].in_directive) --at;
    return at - 1;
  }

  /// A branch's statements, as they read in the place of its `if`.
  [[nodiscard]] std::string lifted(std::size_t first, std::size_t last) const {
    const bool block = word(first) == "{";
    const bool indented = block || tokens_[first].line > tokens_[first - 1].line;
    std::string text(block ? text_.substr(end(first), begin(last - 1) - end(first))
                           : span(first, last));
    for (std::size_t at = 0; indented && (at = text.find("\n  ", at)) != std::string::npos;)
      text.erase(++at, 2);
    return text.erase(text.find_last_not_of(" \n") + 1).erase(0, text.find_first_not_of(" \n"));
  }

  [[nodiscard]] std::optional<std::string> fold_if(std::size_t at) const {
    std::size_t then = at + 1;
    const Value condition = operand(then);
    if (!condition) return {};
    const std::size_t then_end = statement_end(then);
    const std::size_t last = statement_end(at);
    if (*condition == 0 && then_end == last) return without(at, last);
    const auto [first, stop] =
        *condition != 0 ? std::pair(then, then_end) : std::pair(then_end + 1, last);
    return replaced(at, last,
                    is_in_a_block(at) ? lifted(first, stop) : std::string(span(first, stop)));
  }

  /// For a loop such as `for (int i = 1; i < COUNT; ++i)`.
  [[nodiscard]] std::optional<std::string> drop_idle_loop(std::size_t at) const {
    std::size_t next = at + 5;
    const Value start = word(at + 4) == "=" ? expression(next, 1) : Value();
    if (!start || word(next) != ";" || word(next + 1) != word(at + 3) || word(next + 2) != "<")
      return {};
    const Value limit = expression(next += 3, 5);
    if (!limit || word(next) != ";" || *start < *limit) return {};
    return without(at, statement_end(at));
  }

  [[nodiscard]] std::optional<std::string> drop_unreachable(std::size_t at) const {
    const std::size_t next = statement_end(at);
    if (!is_in_a_block(at) || word(next) == "}") return {};
    std::size_t first = next;
    while (tokens_[first].in_directive) ++first;
    return without(first, find(next, {}));
  }

  /// For an expression that starts at `at` with a constant, and goes on with `&&`, `||` or `?`.
  [[nodiscard]] std::optional<std::string> fold_operator(std::size_t at) const {
    std::size_t sign = at;
    const Value value = expression(sign, above_logic);
    if (!value || !is_among(word(sign), {"&&", "||", "?"})) return {};
    if (word(sign) == "?") {
      const std::size_t colon = find(sign + 1, {":"});
      const std::size_t last = find(colon + 1, {",", ";", ":"});
      return replaced(at, last, *value != 0 ? span(sign + 1, colon) : span(colon + 1, last));
    }
    const bool is_and = word(sign) == "&&";
    if ((*value != 0) == is_and) return replaced(at, sign + 2, word(sign + 1));
    return replaced(at, find(sign, {",", ";", ":", "?", is_and ? "||" : ";"}),
                    is_and ? "false" : "true");
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  const Constants& constants_;
};

}  // namespace

void add_constant(std::string_view definition, Constants& constants) {
  if (definition.find("#define") == std::string_view::npos) return;
  if (const auto macro = Folder(definition, constants).macro()) constants.insert(*macro);
}

std::string fold_constants(std::string definition, const Constants& constants) {
  while (std::optional<std::string> folded = Folder(definition, constants).fold_once())
    definition = std::move(*folded);
  return definition;
}

}  // namespace clfold
