// What the host knows of an operator. The rest is in templates/operators/NAME.cl.
#pragma once

#include <array>
#include <clfold/key.hpp>

namespace clfold {

struct Parameter {
  std::string_view name;
  double ReductionDesc::*value;
};

struct OperatorRow {
  /// Decides the accumulator and the default destination type.
  enum Family {
    arithmetic,  ///< integers stay exact integers
    statistic,   ///< always in floating point
    selection,   ///< returns one of the elements
    position,    ///< returns an element's index
    logical,
  };

  std::string_view name;
  std::array<std::string_view, 2> aliases;
  Family family;
  int state_fields;                     ///< each no wider than the accumulator or an index
  std::array<Parameter, 2> parameters;  ///< the fields of NAME_params, each an acc_t
};

const OperatorRow& info(Alg alg);

/// What an operator's file declares beyond the five required names.
struct OperatorHooks {
  SecondaryAlg merge = SecondaryAlg::none;
  bool absorb = false;
  bool params = false;
};

const OperatorHooks& hooks(Alg alg);
std::string operator_file(Alg alg);

bool takes_power(Alg alg);
/// Whether there is no result for nothing to fold.
bool needs_an_element(Alg alg);

Type default_dst_type(Alg alg, Type src);
Type accumulator_type(Alg alg, Type src, Type dst, const Target& target);

/// Whether the order of combining can change a result.
bool rounds(const KernelConfig& config);
/// An upper bound on sizeof(state_t), and a multiple of 4.
std::int64_t state_bytes(const KernelConfig& config);

}  // namespace clfold
