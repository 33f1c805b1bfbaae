// Most built-ins are in templates/cuda/. This file writes those that come in families.
#include <fmt/format.h>

#include <regex>

#include "strings.hpp"
#include "text/cuda/dialect.hpp"
#include "text/templates.hpp"
#include "text/tokens.hpp"

namespace clfold {
namespace {

constexpr std::string_view type_pattern = "(u?(?:char|short|int|long)|float|double)(2|3|4|8|16)?";

// Lists of names, with a space after each.
constexpr std::string_view of_one_float =
    "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs "
    "floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tgamma "
    "trunc ";
constexpr std::string_view of_two_floats =
    "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder ";
constexpr std::string_view other_functions_of_lanes =
    "abs clamp clz convert_float_rtz ldexp mad max min mix mul_hi popcount pown rotate sign step ";
constexpr std::string_view tests_of_lanes = "isfinite isinf isnan signbit ";

bool is_listed(std::string_view list, std::string_view name) {
  return fmt::format(" {}", list).find(fmt::format(" {} ", name)) != std::string::npos;
}

std::string cpp_type(const std::string& scalar) {
  return scalar == "char" ? "signed char" : scalar;
}

/// OpenCL C lets a native_ function be as accurate as the plain one.
std::string math_function(const std::string& name) {
  const std::string plain = name.starts_with("native_") ? name.substr(7) : name;
  const bool two = is_listed(of_two_floats, plain);
  if (plain != "fma" && !two && !is_listed(of_one_float, plain)) return "";
  const std::string_view names = plain == "fma" ? "@x, @y, @z" : (two ? "@x, @y" : "@x");
  std::string text;
  for (const std::string type : {"float", "double"}) {
    text += fmt::format("__device__ inline {} {}({}) {{ return ::{}{}({}); }}\n", type, name,
                        replace_all(names, "@", type + ' '), plain, type == "float" ? "f" : "",
                        replace_all(names, "@", ""));
  }
  return text;
}

std::string atomic_function(const std::string& name) {
  static const std::map<std::string, std::string_view> calls{
      {"add", "atomicAdd(as_cell(at), T(x)...)"},
      {"sub", "atomicAdd(as_cell(at), -T(x)...)"},
      {"inc", "atomicAdd(as_cell(at), T(1))"},
      {"dec", "atomicAdd(as_cell(at), T(-1))"},
      {"and", "atomicAnd(as_cell(at), T(x)...)"},
      {"or", "atomicOr(as_cell(at), T(x)...)"},
      {"xor", "atomicXor(as_cell(at), T(x)...)"},
      {"xchg", "atomicExch(as_cell(at), T(x)...)"},
      {"cmpxchg", "atomicCAS(as_cell(at), T(x)...)"},
      {"min", "atomicMin(as_ordered_cell(at), T(x)...)"},
      {"max", "atomicMax(as_ordered_cell(at), T(x)...)"}};
  const auto call = calls.find(name.substr(name.find('_') + 1));
  if ((!name.starts_with("atomic_") && !name.starts_with("atom_")) || call == calls.end())
    return "";
  return fmt::format(
      "template <class T, class... X> __device__ T {}(volatile T *at, X... x) {{\n  return "
      "{};\n}}\n",
      name, call->second);
}

/// A conversion to a float has only its usual rounding here.
std::string conversion(const std::string& name, const std::string& to, bool saturates,
                       const std::string& rounding) {
  const bool to_float = to == "float" || to == "double";
  if (to_float && !rounding.empty() && rounding != "e") return "";
  std::string value =
      to_float || rounding.empty() ? "x" : fmt::format("to_whole<'{}'>(x)", rounding);
  if (saturates) value = fmt::format("saturate<{}>({})", cpp_type(to), value);
  return fmt::format("template <class T> __device__ {} {}(T x) {{ return {}; }}\n", cpp_type(to),
                     name, value);
}

std::string of_lanes(const std::string& name, const std::string& scalar, bool is_test = false) {
  return fmt::format(
      "template <class... T, if_vector<T...> = 0> __device__ auto {}(T... x) {{\n"
      "  return {}([](auto... lane) {{ return {}(lane...); }}, x...);\n}}\n",
      name, is_test ? "test_lanes" : "each_lane", scalar);
}

class BuiltIns {
 public:
  void add(const std::string& name) {
    static const std::regex typed(fmt::format("(|as_|convert_){}(_sat)?(?:_rt(.))?", type_pattern));
    if (!seen_.insert(name).second) return;
    const std::string math = math_function(name);
    scalars += math + atomic_function(name);
    if (!math.empty() || is_listed(other_functions_of_lanes, name) ||
        is_listed(tests_of_lanes, name))
      vectors += of_lanes(name, name, is_listed(tests_of_lanes, name));
    std::smatch parts;
    if (!std::regex_match(name, parts, typed)) return;
    const std::string type = parts[2].str() + parts[3].str();
    if (parts[3].matched && seen_.insert("typedef " + type).second)
      vectors +=
          fmt::format("typedef vector<{}, {}> {};\n", cpp_type(parts[2]), parts[3].str(), type);
    if (parts[1] == "as_") {
      (parts[3].matched ? vectors : scalars) += fmt::format(
          "template <class T> __device__ {0} {1}(T x) {{ return same_bits<{0}>(x); }}\n",
          cpp_type(type), name);
    } else if (parts[1] == "convert_" && parts[3].matched) {
      const std::string scalar = replace_all(name, type, parts[2].str());
      add(scalar);
      vectors += of_lanes(name, scalar);
    } else if (parts[1] == "convert_") {
      scalars += conversion(name, type, parts[4].matched, parts[5]);
    }
  }

  std::string scalars;
  std::string vectors;

 private:
  Names seen_;
};

}  // namespace

bool is_vector_type(std::string_view name) {
  static const std::regex type{std::string(type_pattern)};
  return std::isdigit(name.back()) != 0 && std::regex_match(name.begin(), name.end(), type);
}

std::string cuda_built_ins(std::string_view code, bool with_vectors) {
  BuiltIns families;
  std::string names;
  const std::vector<Token> tokens = tokenize(code);
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string name(tokens[at].text);
    const bool is_variable = is_among(name, {"all", "any", "round", "sign", "step"}) &&
                             tokens[at + 1].text != "(" && !tokens[at].in_directive;
    if (!tokens[at].is_word() || is_variable) continue;
    families.add(name);
    names += name + ' ';
  }
  std::string text = families.scalars;
  if (with_vectors)
    text += fmt::format("\n{}\n{}", template_text("cuda/vectors.cuh"), families.vectors);
  std::string all;
  for (const std::string_view definition :
       definitions_used(template_text("cuda/scalars.cuh"), text + names)) {
    // nvcc includes C's headers, which have many of the same macros.
    all += definition.starts_with("#define")
               ? fmt::format("#ifndef {}\n{}\n#endif\n", identifiers(definition).at(1),
                             definition.substr(0, definition.find('\n')))
               : std::string(definition);
  }
  return all + text;
}

}  // namespace clfold
