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
  std::string_view nan{};  ///< the one NaN that reproducible results hold, as it is stored
};

const TypeRow& info(Type type);

/// The template with the type's decode and encode: its own file, or else that of its kind.
std::string template_of(Type type);

/// NumPy's result_type, except that integers stay integers, and f16 with bf16 gives f32.
Type promote(Type a, Type b);
/// The unsigned integer of a signed one's size. Any other type stays as it is.
Type unsigned_type(Type type);

inline bool is_float(Type type) { return info(type).kind == TypeRow::floating; }

}  // namespace clfold
