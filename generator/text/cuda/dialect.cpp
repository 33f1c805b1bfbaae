#include "text/cuda/dialect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "refuse.hpp"
#include "strings.hpp"
#include "text/templates.hpp"
#include "text/tokens.hpp"

namespace clfold {
namespace {

/// Every word that is replaced wherever it stands. An empty replacement drops the word.
std::optional<std::string> replacement_of(std::string_view word) {
  if (is_among(word, {"global", "__global", "local", "__local", "private", "__private", "inline",
                      "register"}))
    return "";
  if (is_among(word, {"kernel", "__kernel"})) return "extern \"C\" __global__";
  if (is_among(word, {"constant", "__constant"})) return "const";
  if (word == "__asm__") return "asm";
  if (is_among(word, {"__typeof__", "__typeof"})) return "CLF_TYPE_OF";
  if (word == "restrict") return "__restrict__";
  if (is_among(word,
               {"and",       "catch",   "class",     "concept",  "delete", "explicit", "export",
                "friend",    "mutable", "namespace", "new",      "not",    "operator", "or",
                "protected", "public",  "requires",  "template", "this",   "throw",    "try",
                "typename",  "using",   "virtual",   "xor"}))
    return fmt::format("{}_", word);
  return {};
}

/// The lanes that a name such as "xy" or "s10" selects; empty for any other name.
std::vector<std::size_t> lanes_named(std::string_view name) {
  const bool numbered = name[0] == 's' || name[0] == 'S';
  const std::string_view alphabet = numbered ? "0123456789abcdef" : "xyzw";
  std::vector<std::size_t> lanes;
  for (const char c : numbered ? lower_case(name.substr(1)) : std::string(name))
    lanes.push_back(alphabet.find(c));
  if (lanes.size() < 2 || std::ranges::count(lanes, std::string_view::npos) > 0) lanes.clear();
  return lanes;
}

/// Changes the spelling of tokens, and leaves all between them alone. A place is a token's number.
class Rewriter {
 public:
  explicit Rewriter(std::string_view source) : source_(source), tokens_(tokenize(source)) {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      spelled_.emplace_back(word(at));
      if (!follows_dot(at)) declared_.insert(word(at));
    }
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      at = word(at) == "#" && starts_line(at) ? read_directive(at) : rewrite_token(at);
    }
    rewrite_declarations();
  }

  [[nodiscard]] std::string text() const {
    std::string result;
    const char* copied = source_.data();
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      result.append(copied, word(at).data()).append(spelled_[at]);
      copied = word(at).data() + word(at).size();
      const bool leaves_gap =
          (spelled_[at].empty() && is_word(at)) || (spelled_[at].ends_with('(') && word(at) != "(");
      if (leaves_gap && at + 1 < tokens_.size() && *copied == ' ') ++copied;
    }
    return result.append(copied, source_.data() + source_.size());
  }

  bool users_vectors = false;  ///< whether a user's text names a vector type

 private:
  [[nodiscard]] std::string_view word(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }
  [[nodiscard]] bool is_word(std::size_t at) const {
    return at < tokens_.size() && tokens_[at].is_word();
  }
  [[nodiscard]] bool starts_line(std::size_t at) const {
    return at == 0 || tokens_[at - 1].line < tokens_[at].line;
  }
  [[nodiscard]] bool touches_next(std::size_t at) const {
    return word(at).data() + word(at).size() == word(at + 1).data();
  }
  [[nodiscard]] bool follows_dot(std::size_t at) const {
    return word(at - 1) == "." || (word(at - 1) == ">" && word(at - 2) == "-");
  }

  /// Returns the last place that needs no more rewriting. A macro's body is rewritten as code is.
  std::size_t read_directive(std::size_t at) {
    std::size_t last = at;
    while (last + 1 < tokens_.size() && !starts_line(last + 1)) ++last;
    if (word(at + 1) == "line" && word(last).starts_with('"')) {
      const std::string_view file = word(last).substr(1, word(last).size() - 2);
      in_users_text_ = file != "generated" && !has_template(file);
    }
    if (word(at + 2) == "OPENCL") {
      if (word(at + 3) == "FP_CONTRACT" && word(last) == "OFF")
        refuse("#pragma OPENCL FP_CONTRACT OFF has no equal in CUDA; leave it out");
      spelled_[at] = "// #";
    }
    // nvcc expands no macro in a pragma.
    if (word(at + 2) == "unroll" && last > at + 2 && !parse_integer<int>(word(at + 3))) {
      spelled_[at] = spelled_[at + 1] = "";
      spelled_[at + 2] = "CLF_UNROLL(";
      spelled_[last] += ')';
    }
    if (word(at + 1) != "define") return last;
    const bool has_parameters = word(at + 3) == "(" && touches_next(at + 2);
    const std::size_t body = has_parameters ? closing(tokens_, at + 3) + 1 : at + 3;
    if (body == last && is_vector(word(body))) vector_names_.insert(word(at + 2));
    small_macros_.erase(word(at + 2));
    if (body == last && !has_parameters && is_small(word(body))) small_macros_.insert(word(at + 2));
    if (body <= last && opens_brackets(word(body))) bracketed_macros_.insert(word(at + 2));
    macro_body_ = body;
    return body - 1;
  }

  [[nodiscard]] bool is_vector(std::string_view name) const {
    return vector_names_.contains(name) || (!name.empty() && is_vector_type(name));
  }
  [[nodiscard]] bool is_small(std::string_view count) const {
    return small_macros_.contains(count) || parse_integer<int>(count).value_or(32) < 32;
  }
  [[nodiscard]] bool opens_brackets(std::string_view text) const {
    return text == "(" || bracketed_macros_.contains(text);
  }

  std::size_t rewrite_token(std::size_t at) {
    const std::string_view text = word(at);
    if (const std::optional<std::string> other = replacement_of(text)) spelled_[at] = *other;
    if (spelled_[at] == "const" && text != "const" &&
        (word(at - 1) == "const" || word(at + 1) == "const"))
      spelled_[at].clear();
    // A plain char is unsigned on Arm.
    if (text == "char" && !is_among(word(at - 1), {"signed", "unsigned"}))
      spelled_[at] = "signed char";
    if (is_among(text, {"local", "__local"}) && declares_variable(at)) spelled_[at] = "__shared__";
    if (text == "typedef" && is_vector(word(at + 1)) && word(at + 3) == ";")
      vector_names_.insert(word(at + 2));
    if (text == "(" && is_word(at + 1) && word(at + 2) == ")") rewrite_cast(at);
    if (text == "reqd_work_group_size") return rewrite_group_size(at);
    if (!in_users_text_) return at;
    const std::size_t type = text.starts_with("as_") ? 3 : (text.starts_with("convert_") ? 8 : 0);
    users_vectors |=
        text.size() > type && is_vector_type(text.substr(type, text.find('_', type) - type));
    if (text == "<<" || text == ">>") rewrite_shift(at);
    if (follows_dot(at) && is_word(at) && !declared_.contains(text)) rewrite_lanes(at);
    return at;
  }

  /// Whether the address space at this place is that of a variable, and not of what is pointed to.
  [[nodiscard]] bool declares_variable(std::size_t at) const {
    while (is_word(at)) ++at;
    return is_among(word(at), {";", "[", ","});
  }

  /// `(T){a, b}` and, for a vector type, `(T)(a, b)` and `(T)a`.
  void rewrite_cast(std::size_t at) {
    const bool is_call = at != macro_body_ && is_word(at - 1) &&
                         !tokens_[at - 1].in_directive == !tokens_[at].in_directive &&
                         !is_among(word(at - 1), {"return", "else"});
    if (is_call) return;
    const bool vector = is_vector(word(at + 1));
    if (word(at + 3) == "{" || (vector && opens_brackets(word(at + 3)))) {
      spelled_[at] = is_word(at - 1) && touches_next(at - 1) ? " " : "";
      spelled_[at + 2] = word(at + 3) == "{" ? "" : "::of ";
    } else if (vector && at + 3 < tokens_.size() && !is_among(word(at + 3), {")", ",", ";", "#"}) &&
               tokens_[at + 3].in_directive == tokens_[at].in_directive) {
      spelled_[at + 2] = fmt::format(")({}::operand)", word(at + 1));
    }
  }

  /// `__attribute__((reqd_work_group_size(X, Y, Z)))` becomes `__launch_bounds__((X) * (Y) * (Z))`.
  std::size_t rewrite_group_size(std::size_t at) {
    const std::size_t close = closing(tokens_, at + 1);
    if (word(at - 3) != "__attribute__" || word(close + 1) != ")") return at;
    spelled_[at - 3] = "__launch_bounds__";
    spelled_[at - 2] = spelled_[at] = spelled_[close + 1] = "";
    for (std::size_t each = at + 2; each < close; each = closing(tokens_, each) + 1) {
      if (word(each) == ",") spelled_[each] = ") * (";
    }
    return close;
  }

  void rewrite_shift(std::size_t at) {
    const bool assigns = word(at + 1) == "=";
    const std::size_t count = at + (assigns ? 2 : 1);
    const bool stands_alone = assigns ? is_among(word(count + 1), {";", ")", ","})
                                      : !is_among(word(count + 1), {"+", "-", "*", "/", "%"});
    if (is_small(word(count)) && stands_alone) return;
    spelled_[count - 1] += assigns ? " clf::shift_count() =" : " clf::shift_count() +";
  }

  /// A member's name that nothing declares must select lanes of a vector.
  void rewrite_lanes(std::size_t at) {
    if (is_among(word(at), {"lo", "hi", "even", "odd"})) spelled_[at] += "()";
    if (const std::vector<std::size_t> lanes = lanes_named(word(at)); !lanes.empty())
      spelled_[at] = fmt::format("pick<{}>()", fmt::join(lanes, ", "));
  }

  /// Gives each function and constant at file scope its place on the device.
  void rewrite_declarations() {
    std::size_t start = 0;
    bool has_value = false;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at].in_directive) {
        start += start == at ? 1 : 0;
        continue;
      }
      has_value |= word(at) == "=" || word(at) == "typedef";
      if (word(at) == "=" && word(start) != "typedef") spelled_[start].insert(0, "__device__ ");
      const bool calls = word(at) == "(" && !has_value &&
                         !is_among(word(at - 1), {"__attribute__", "__launch_bounds__"});
      if (calls && at > start + 1) rewrite_function(start, at);
      at = closing(tokens_, at);
      if (calls && word(at + 1) == "{") at = closing(tokens_, at + 1);
      if (calls || word(at) == ";") start = at + 1;
      has_value &= start <= at;
    }
  }

  /// The function's head runs from `start`, and its parameters open at `open`.
  void rewrite_function(std::size_t start, std::size_t open) {
    const auto is_kernel = [](const Token& token) {
      return is_among(token.text, {"kernel", "__kernel", "CLFOLD_KERNEL"});
    };
    if (std::ranges::none_of(std::span(tokens_).subspan(start, open - start), is_kernel)) {
      spelled_[start].insert(0, "__device__ __forceinline__ ");
      return;
    }
    for (std::size_t at = open + 1; at < closing(tokens_, open); ++at) {
      if (is_among(word(at), {"local", "__local"}))
        refuse(
            "through CUDA the kernel {} cannot take local memory as an argument; declare it in the "
            "kernel",
            word(open - 1));
      // Otherwise a kernel that takes the argument's address would copy it to slow memory.
      if (word(at) == "const" && is_among(word(at - 1), {"(", ","}) && is_word(at + 2) &&
          is_among(word(at + 3), {",", ")"}))
        spelled_[at] += " __grid_constant__";
    }
  }

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<std::string> spelled_;
  std::set<std::string_view> declared_;      ///< every word that stands anywhere but after a dot
  std::set<std::string_view> vector_names_;  ///< typedefs and macros for vector types
  std::set<std::string_view> bracketed_macros_;  ///< those whose bodies start with a bracket
  std::set<std::string_view> small_macros_;      ///< those that stand for a number below 32
  std::size_t macro_body_ = 0;                   ///< where the latest macro's body starts
  bool in_users_text_ = false;
};

}  // namespace

std::string to_cuda(std::string_view source) {
  const std::size_t comment = source.starts_with("//") ? source.find("\n\n") + 2 : 0;
  const Rewriter rewriter(source.substr(comment));
  const std::string code = rewriter.text();
  return fmt::format(
      "{}// C++ would warn of habits of C: a change of sign (68), what is unused (177, 550), "
      "comparing an\n"
      "// unsigned number (186, 514), and narrowing within braces (2361, 2362).\n"
      "#pragma nv_diagnostic push\n#pragma nv_diag_suppress 68, 177, 186, 514, 550, 2361, 2362\n\n"
      "// The built-ins of OpenCL C that the code below uses.\nnamespace clf {{\n\n{}\n}}\n\n"
      "namespace {} {{\n\n{}\n}}\n\n#pragma nv_diagnostic pop\n",
      source.substr(0, comment), cuda_built_ins(code, rewriter.users_vectors), cuda_namespace,
      code);
}

}  // namespace clfold
