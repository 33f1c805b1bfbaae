// An operator's text, checked against the contract. Built-in operators are read as users' are.
#pragma once

#include <clfold/descriptor.hpp>
#include <clfold/key.hpp>
#include <set>
#include <span>

#include "text/tokens.hpp"

namespace clfold {

inline constexpr int most_values = 32;  ///< of one result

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

/// The types under templates/arithmetic/ that any operator's state may hold.
const Declarations& library_types();

struct detail::OperatorFile {
  /// Refuses, with the file and line, what is plainly no operator. A compiler finds the rest.
  OperatorFile(std::string_view its_name, std::string_view source, std::string_view its_file,
               const Declarations& known_types = library_types());

  static const OperatorFile& of(const Operator& op);

  /// What the contract asks of one of its functions, such as "map".
  [[nodiscard]] std::string signature(std::string_view function, std::size_t input_count) const;

  [[nodiscard]] std::size_t needed_inputs() const { return inputs - defaults.size(); }
  [[nodiscard]] bool takes(std::size_t count) const {
    return count >= needed_inputs() && count <= inputs;
  }
  /// Such as "1 input" or "1 to 3 inputs".
  [[nodiscard]] std::string inputs_text() const;

  std::string name;
  std::string file;  ///< for messages
  std::string text;  ///< with plain line breaks, and one at the end
  std::size_t hash = 0;
  std::set<std::string, std::less<>> names;   ///< that it defines at file scope
  std::set<std::string, std::less<>> macros;  ///< the names that are macros
  std::size_t inputs = 1;
  std::size_t folded_inputs = 1;  ///< the first so many are all that `map` takes
  std::vector<std::string>
      defaults;  ///< what stands for each of the last inputs if it is not given
  int values =
      0;  ///< of a result, along a last axis of the destination; 0 if there is no such axis
  bool absorbs = false;
  bool applies = false;     ///< it defines NAME_APPLIES
  bool fractional = false;  ///< it defines NAME_FRACTIONAL
  bool uses_index = false;
  bool uses_count = false;
  bool uses_power = false;  ///< its parameters are the norms', so the kind of p is part of the key
  SecondaryAlg merge = SecondaryAlg::none;
  std::optional<Fields> state;   ///< nothing if read_typedefs cannot read its typedef
  std::optional<Fields> params;  ///< if it has any; each is a scalar
};

using detail::OperatorFile;

}  // namespace clfold
