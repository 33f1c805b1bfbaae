// What the host can tell of an operator's types by reading their typedefs.
#include "operators/operator_file.hpp"
#include "strings.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

constexpr int most_elements = 4096;  // far beyond any state, and safe to multiply
constexpr std::size_t most_fields = 256;

std::optional<int> number(std::string_view text) {
  const std::optional<int> value = parse_integer<int>(text);
  if (!value || text[0] == '0') return {};
  return std::min(*value, most_elements);
}

std::optional<Field> plain_type(std::string_view name) {
  if (name == "acc_t") return Field{.type = {FieldType::acc}};
  if (name == "result_t") return Field{.type = {FieldType::result}};
  if (name == "index_t" || name == "uindex_t") return Field{.type = {FieldType::index}};
  for (std::size_t i = 0; i < max_sources; ++i) {
    if (name == "value_t" || name == "value" + std::to_string(i) + "_t")
      return Field{.type = {.kind = FieldType::value, .input = i}};
  }
  const std::string_view scalar = name.substr(0, name.find_first_of("0123456789"));
  const int lanes = scalar == name ? 1 : number(name.substr(scalar.size())).value_or(0);
  for (const Type type : all_types()) {
    if (info(type).value_type != type || info(type).storage != scalar || lanes < 1 || lanes > 16)
      continue;
    return Field{.type = {.type = type}, .lanes = lanes == 3 ? 4 : lanes};
  }
  return {};
}

using Macros = std::map<std::string_view, std::string_view>;

/// What each macro stands for if that is surely one word, or else "#".
Macros read_macros(std::span<const Token> tokens) {
  Macros macros;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i].text != "define" || !tokens[i].in_directive) continue;
    const Token& value = tokens[i + 2];
    const bool ends =
        i + 3 == tokens.size() || !tokens[i + 3].in_directive || tokens[i + 3].text == "#";
    const auto [macro, first] = macros.emplace(tokens[i + 1].text, value.text);
    if (!first || !ends || value.conditional || !value.in_directive) macro->second = "#";
  }
  return macros;
}

class Reader {
 public:
  Reader(std::span<const Token> tokens, Declarations known) : known_(std::move(known)) {
    const Macros macros = read_macros(tokens);
    for (const Token& token : tokens) {
      if (token.conditional || token.text == "#") {
        words_.emplace_back("#");
      } else if (!token.in_directive && token.text != "const") {
        words_.push_back(macros.contains(token.text) ? macros.at(token.text) : token.text);
      }
    }
  }

  Declarations read_all() && {
    // Tags come first, since a typedef may name a struct before it is defined.
    for (const std::string_view keyword : {"typedef", "struct", "typedef"}) {
      std::set<std::string_view> seen;
      for (std::size_t start = 0; start < words_.size(); ++start) {
        if (words_[start] != keyword) continue;
        at_ = keyword == "struct" ? start : start + 1;
        const std::optional<Fields> fields = read_type(0);
        if (!fields || keyword == "struct") continue;
        const std::string name(peek());
        if (seen.insert(take()).second && peek() == ";") {
          known_[name] = *fields;
        } else {
          known_.erase(name);
        }
      }
    }
    return std::move(known_);
  }

 private:
  [[nodiscard]] std::string_view peek() const { return at_ < words_.size() ? words_[at_] : "#"; }

  std::string_view take() {
    const std::string_view word = peek();
    ++at_;
    return word;
  }

  bool skip(std::string_view word) { return peek() == word && !take().empty(); }

  std::optional<Fields> read_type(int depth) {
    std::string name(take());
    if (name == "struct") return depth < 8 ? read_struct(depth) : std::nullopt;
    if (name == "unsigned" || name == "signed") {
      name.assign(name == "unsigned" ? "u" : "").append(plain_type(peek()) ? take() : "int");
    }
    if (name.ends_with("long") || name.ends_with("short")) skip("int");
    if (const auto found = known_.find(name); found != known_.end()) return found->second;
    const std::optional<Field> field = plain_type(name);
    return field ? std::optional(Fields{*field}) : std::nullopt;
  }

  std::optional<Fields> read_struct(int depth) {
    const std::string tag = peek() == "{" ? "" : "struct " + std::string(take());
    if (!skip("{")) return known_.contains(tag) ? std::optional(known_[tag]) : std::nullopt;
    Fields all;
    while (!skip("}")) {
      const std::optional<Fields> type = read_type(depth + 1);
      if (!type) return {};
      do {
        if (!read_member(*type, all)) return {};
      } while (skip(","));
      if (!skip(";")) return {};
    }
    if (!tag.empty()) known_[tag] = all;
    return all;
  }

  bool read_member(const Fields& type, Fields& all) {
    const std::string name(take());
    int count = 1;
    while (skip("[")) {
      const std::optional<int> length = number(take());
      if (!length || !skip("]")) return false;
      count = std::min(count * *length, most_elements);
    }
    for (Field field : type) {
      // Only a member that is itself a scalar, vector or array keeps a name.
      const bool nested = !field.name.empty();
      int& repeats = nested ? field.copies : field.elements;
      repeats = std::min(repeats * count, most_elements);
      field.name = nested ? "." : name;
      all.push_back(field);
    }
    return all.size() <= most_fields;
  }

  std::vector<std::string_view> words_;  ///< with "#" for each directive, and for what is uncertain
  std::size_t at_ = 0;
  Declarations known_;
};

}  // namespace

Declarations read_typedefs(std::span<const Token> tokens, Declarations known) {
  return Reader(tokens, std::move(known)).read_all();
}

}  // namespace clfold
