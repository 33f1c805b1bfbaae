// What the host can tell of an operator's types by reading their typedefs.
#pragma once

#include <clfold/descriptor.hpp>
#include <span>

#include "text/tokens.hpp"

namespace clfold {

/// A scalar type of OpenCL C, or one that the prelude names.
struct FieldType {
  enum Kind { fixed, acc, result, index, value };

  Kind kind = fixed;
  Type type = Type::f32;  ///< if it is `fixed`
  std::size_t input = 0;  ///< of a `value`
};

/// A scalar or vector, or an array of them.
struct Field {
  std::string name{};
  FieldType type{};
  int lanes = 1;
  int elements = 1;
  int copies = 1;  ///< how often the structs around it repeat it
};

using Fields = std::vector<Field>;
using Declarations = std::map<std::string, Fields, std::less<>>;

/// Adds each typedef of scalars, vectors, arrays and structs to `known`, as a flat list of fields.
/// Leaves out a typedef that is anything else, is under an #if, or is given twice.
Declarations read_typedefs(std::span<const Token> tokens, Declarations known);

}  // namespace clfold
