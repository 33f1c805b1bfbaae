// The built-in operators' table, and the types that any operator works in.
#pragma once

#include "operators/map.hpp"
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
  binning,  ///< counts into bins, which are the last axis of its destination
  own,      ///< a user's, whose destination says what it returns
};

/// Which elements an operator selects by their rank. Operators that fold have `none`.
enum class Ranking { none, quantile, median, largest, smallest };

Ranking ranking_of(const Operator& op);
inline bool selects(const Operator& op) { return ranking_of(op) != Ranking::none; }
inline bool selects(const KernelConfig& config) { return selects(config.outputs.front().alg); }
/// Whether the operator takes the first k elements in some order.
inline bool takes_k(const Operator& op) { return ranking_of(op) >= Ranking::largest; }
/// The median is one too.
inline bool is_quantile(const Operator& op) { return selects(op) && !takes_k(op); }

/// Only a first output's operator can.
inline bool applies(const KernelConfig& config) { return config.outputs.front().alg.applies(); }

/// Whether a sum of squares of such elements can leave the accumulator's range.
bool squares_can_overflow(Type src, Type acc);

OperatorKind kind_of(const Operator& op);

/// One argument of an operator's `map`.
struct Feed {
  OperatorMap::Expression expression;
  Type type;
};

/// What an operator is fed in place of the `sources`; nothing if it takes those as they are. Its
/// map decides, and a built-in operator takes a complex number as its parts or as its size.
/// Refuses complex numbers for an operator that has no meaning for them.
std::vector<Feed> feeds_of(const Operator& op, std::span<const Type> sources, Type dst);

/// The types of an operator's arguments, and then of any sources that it could name but not take.
std::vector<Type> fed_types(const KeyOutput& output, const KernelConfig& config);

/// The parameters of an operator's map.
Fields map_params(const KeyOutput& output, const KernelConfig& config);

/// Whether a built-in operator's result is a complex number.
bool gives_complex(const Operator& op, std::span<const Type> sources);

/// The function that folds an initial value into a result; empty if the operator takes none.
std::string_view initial_fold(const Operator& op);

/// The file that a kernel has for an output's operator. A built-in operator may have forms of its
/// own in the folders `complex`, `reproducible`, `wide` and `bytes` of templates/operators/.
const OperatorFile& form_of(const KeyOutput& output, const KernelConfig& config);

/// Whether the output takes its operator's reproducible form, which sums by arithmetic/binned.cl.
bool is_binned(const KeyOutput& output, const KernelConfig& config);

/// Whether the output's state, which merges by a sum of floats, gets a binned sum for each field.
bool has_exact_sums(const KeyOutput& output, const KernelConfig& config);

/// Whether the output takes its operator's wide form. That form keeps the range or the small terms
/// that the plain state would lose, and has a NAME_from_plain.
bool is_wide(const KeyOutput& output, const KernelConfig& config);

/// The bins of a reproducible sum. They keep 60 bits below the largest term's top bit for f32, and
/// 120 for f64, which is enough to hold a square exactly.
inline int bins_of(Type acc_type) { return acc_type == Type::f64 ? 7 : 4; }

/// Whether the operator has no result for an empty input.
bool needs_an_element(const Operator& op);
bool has_several_values(const KernelConfig& config);
/// Whether an operator or a record needs the number of elements that were folded.
bool uses_count(const KernelConfig& config);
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
