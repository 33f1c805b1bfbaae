#pragma once

#include <clfold/descriptor.hpp>

namespace clfold {

struct TypeRow {
  enum Kind { floating, signed_integer, unsigned_integer };

  std::string_view name;
  std::string_view aliases;
  int size;
  Kind kind;
  Type value_type;            ///< what an operator sees
  std::string_view storage;   ///< the OpenCL C type in memory
  std::string_view lowest{};  ///< of the finite values, in OpenCL C
  std::string_view highest{};
  std::string_view nan{};      ///< the one NaN that reproducible results hold, as it is stored
  int fraction_bits = 0;       ///< of a float
  std::optional<Type> part{};  ///< of a complex number, whose kind is `floating`
};

const TypeRow& info(Type type);

/// The template with the type's decode and encode: its own file, or else that of its kind.
std::string template_of(Type type);

/// NumPy's result_type, except that integers stay integers, and f16 with bf16 gives f32.
Type promote(Type a, Type b);
/// The unsigned integer of a signed one's size. Any other type stays as it is.
Type unsigned_type(Type type);

/// The type that a histogram of such elements rounds its edges to: NumPy's, or else f32.
Type edge_type(Type type);
/// The exponent of the smallest normal number of f16, f32 or f64.
inline int least_exponent(Type type) {
  return type == Type::f16 ? -14 : (type == Type::f32 ? -126 : -1022);
}

inline bool is_complex(Type type) { return info(type).part.has_value(); }
/// The type of a complex number's parts. Any other type stays as it is.
inline Type part_of(Type type) { return info(type).part.value_or(type); }
inline Type complex_of(Type part) { return part == Type::f64 ? Type::c128 : Type::c64; }

inline bool is_float(Type type) { return info(type).kind == TypeRow::floating; }
inline bool is_byte_integer(Type type) { return !is_float(type) && size_of(type) == 1; }

}  // namespace clfold
