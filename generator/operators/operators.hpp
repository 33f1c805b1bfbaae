// The built-in operators' table, and the types that any operator works in.
#pragma once

#include "operators/operator_file.hpp"

namespace clfold {

/// Decides the accumulator and the default destination type.
enum class OperatorKind {
  arithmetic,  ///< integers stay exact integers
  statistic,   ///< always in floating point
  selection,   ///< returns one of the elements
  magnitude,   ///< returns the magnitude of one of the elements
  position,    ///< returns an element's index
  logical,
  counting,
  own,  ///< a user's, whose destination says what it returns
};

/// Whether a sum of squares of such elements can leave the accumulator's range.
bool squares_can_overflow(Type src, Type acc);

OperatorKind kind_of(const Operator& op);

/// The file that a kernel has for an output's operator. A built-in operator may have forms of its
/// own in the folders `reproducible`, `wide` and `bytes` of templates/operators/.
const OperatorFile& form_of(const KeyOutput& output, const KernelConfig& config);

/// Whether the output takes its operator's reproducible form, which sums by arithmetic/binned.cl.
bool is_binned(const KeyOutput& output, const KernelConfig& config);

/// Whether the output takes its operator's wide form. That form keeps the range or the small terms
/// that the plain state would lose, and has a NAME_from_plain.
bool is_wide(const KeyOutput& output, const KernelConfig& config);

/// The bins of a reproducible sum. They keep 60 bits below the largest term's top bit for f32, and
/// 120 for f64, which is enough to hold a square exactly.
inline int bins_of(Type acc_type) { return acc_type == Type::f64 ? 7 : 4; }

/// Whether the operator has no result for an empty input.
bool needs_an_element(const Operator& op);
/// Whether one of the key's operators has the trait.
bool any_operator(const KernelConfig& config, bool OperatorFile::*trait);

/// `sources` are all the reduction's, of which the operator takes the first few.
Type default_dst_type(const Operator& op, std::span<const Type> sources);
Type accumulator_type(const Operator& op, std::span<const Type> sources, Type dst,
                      const Target& target);

/// What `finish` returns.
Type result_type(const KeyOutput& output);

/// What a type in an output's operator stands for in this kernel.
Type resolve(FieldType field, const KeyOutput& output, const KernelConfig& config);

}  // namespace clfold
