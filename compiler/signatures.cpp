#include "signatures.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "strings.hpp"

namespace clfold {
namespace {

using Declarations = std::map<std::string, CXCursor>;

std::string text(CXString string) { return clang_getCString(string); }

/// The values that a scalar type holds.
struct Range {
  bool is_float;
  long long digits;  ///< binary ones
};

std::optional<Range> range_of(CXType given) {
  const CXType type = clang_getCanonicalType(given);
  const long long bits = 8 * clang_Type_getSizeOf(type);
  if (type.kind == CXType_Half) return Range{true, 11};
  if (type.kind == CXType_Float) return Range{true, 24};
  if (type.kind == CXType_Double) return Range{true, 53};
  if (type.kind >= CXType_Char_U && type.kind <= CXType_UInt128) return Range{false, bits};
  if (type.kind >= CXType_Char_S && type.kind <= CXType_Int128) return Range{false, bits - 1};
  return {};  // a bool is left out, since an operator that takes one wants only the truth
}

/// An integer keeps its bits in any integer that is as wide, which a hash or an xor relies on.
/// Types that are no scalars are left to the compiler.
bool holds(CXType to, CXType from) {
  const std::optional<Range> a = range_of(to);
  const std::optional<Range> b = range_of(from);
  if (!a || !b) return true;
  if (!a->is_float && !b->is_float) return clang_Type_getSizeOf(to) >= clang_Type_getSizeOf(from);
  return a->is_float && a->digits >= b->digits;
}

std::string plain_name(CXType type) {
  return replace_all(text(clang_getTypeSpelling(clang_getCanonicalType(type))), "__private ", "");
}

class SignatureCheck {
 public:
  SignatureCheck(const Declarations& declarations, const std::string& op)
      // The operator's names get this prefix if a template has one of them.
      : declarations_(declarations),
        op_(declarations.contains("user_" + op + "_state") ? "user_" + op : op) {}

  std::vector<Loss> run() && {
    for (const char* name : {"_identity", "_map", "_combine", "_finish", "_absorb"}) {
      if (const auto found = declarations_.find(op_ + name); found != declarations_.end())
        check(found->second, name);
    }
    // An operator that does not apply may have a helper of that name, but has no summary_t.
    const auto is_summary = [](const auto& each) {
      return each.first == "summary_t" || each.first == "out0_summary_t";
    };
    if (declarations_.contains(op_ + "_apply") && std::ranges::any_of(declarations_, is_summary))
      check(declarations_.find(op_ + "_apply")->second, "_apply");
    return std::move(losses_);
  }

 private:
  [[nodiscard]] CXType type_named(const std::string& name) const {
    const auto found = declarations_.find(name);
    return found != declarations_.end() ? clang_getTypedefDeclUnderlyingType(found->second)
                                        : CXType{};
  }

  [[nodiscard]] CXType value_type(int input) const {
    const std::string name = input == 0 ? "value_t" : fmt::format("value{}_t", input);
    // With a map, the operator's types are not the sources'.
    return type_named(declarations_.contains("fed_value_t") ? "fed_" + name : name);
  }

  void lose(CXCursor where, const std::string& message) {
    losses_.push_back({clang_getCursorLocation(where), message});
  }

  void check_state(CXCursor where, CXType type) {
    if (!holds(type, type_named(op_ + "_state")))
      lose(where, fmt::format("{} cannot hold a state; declare it as the operator's _state",
                              plain_name(type)));
  }

  /// The accumulator and double may round a wide integer, as they do for the built-in operators.
  void check_value(CXCursor parameter, int input) {
    const CXType type = clang_getCursorType(parameter);
    const CXType value = value_type(input);
    const CXTypeKind kind = clang_getCanonicalType(type).kind;
    if (text(clang_getCursorSpelling(parameter)) == "index") {
      lose(parameter, "this parameter gets an element; the index comes after the elements");
    } else if (!holds(type, value) && kind != CXType_Double &&
               kind != clang_getCanonicalType(type_named("acc_t")).kind) {
      lose(parameter, fmt::format("this parameter gets elements of type {}, which {} cannot hold; "
                                  "declare it as value{}_t",
                                  plain_name(value), plain_name(type),
                                  input > 0 ? std::to_string(input) : ""));
    }
  }

  /// An int serves for all but vast tensors, so it is let through.
  void check_number(CXCursor parameter, std::string_view what) {
    const CXType type = clang_getCursorType(parameter);
    const std::optional<Range> range = range_of(type);
    const bool is_value = text(clang_getTypedefName(type)).starts_with("value");
    const bool is_divisor = what == "count" && range && range->is_float;
    if (is_value || (range && range->digits < 31 && !is_divisor))
      lose(parameter, fmt::format("this parameter gets the {}; declare it as long", what));
  }

  /// C converts no array, and would read its bits as the other type.
  void check_array(CXCursor parameter, Range expected, std::string_view name) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    const std::optional<Range> range = range_of(
        type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type));
    if (range &&
        (range->is_float != expected.is_float || std::abs(range->digits - expected.digits) > 1))
      lose(parameter, fmt::format("this parameter gets an array of {}; declare it so", name));
  }

  void check(CXCursor function, std::string_view name) {
    const int count = clang_Cursor_getNumArguments(function) -
                      (declarations_.contains(op_ + "_params") && name != "_identity" ? 1 : 0);
    // identity may well return a narrow constant, and map a count of 1 or the element itself.
    const CXType returned = clang_getCursorResultType(function);
    if (name == "_combine" || name == "_absorb") check_state(function, returned);
    for (int i = 0; i < count; ++i) {
      const CXCursor parameter = clang_Cursor_getArgument(function, static_cast<unsigned>(i));
      if (name == "_map") {
        i + 1 < count ? check_value(parameter, i) : check_number(parameter, "index");
      } else if (name == "_apply") {
        if (i + 2 < count) check_value(parameter, i);
        if (i + 2 == count) check_number(parameter, "index");
      } else if (name == "_combine" || i == 0) {
        check_state(parameter, clang_getCursorType(parameter));
      } else if (name == "_finish") {
        if (i == 1) check_number(parameter, "count");
      } else if (i + 1 == count) {
        check_array(parameter, {false, 63}, "long");
      } else if (const std::optional<Range> element = range_of(value_type(i - 1))) {
        check_array(parameter, *element, plain_name(value_type(i - 1)));
      }
    }
  }

  const Declarations& declarations_;
  std::string op_;
  std::vector<Loss> losses_;
};

}  // namespace

std::vector<Loss> find_losses(CXTranslationUnit unit, const std::string& op) {
  Declarations declarations;
  const auto add = [](CXCursor cursor, CXCursor /*parent*/, CXClientData all) {
    if (cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_FunctionDecl)
      (*static_cast<Declarations*>(all))[text(clang_getCursorSpelling(cursor))] = cursor;
    return CXChildVisit_Continue;
  };
  clang_visitChildren(clang_getTranslationUnitCursor(unit), add, &declarations);
  return SignatureCheck(declarations, op).run();
}

}  // namespace clfold
