// The values of operators' parameters.
#pragma once

#include "operators/operators.hpp"
#include "text/structs.hpp"

namespace clfold {

/// Looks a value up in a call's own parameters, then in the descriptor's `params`, and then in its
/// p, eps and correction.
class Parameters {
 public:
  explicit Parameters(const ReductionDesc& desc, const Params* of_call = nullptr)
      : desc_(desc), of_call_(of_call) {}

  /// Refuses an unknown name, and a p, eps or correction that a built-in operator cannot take.
  void check() const;
  /// Refuses a value that its field cannot hold, and a p of another kind than the key's. Returns
  /// whether every field has a value.
  [[nodiscard]] bool fit(const KernelConfig& config) const;

  [[nodiscard]] const ReductionDesc& desc() const { return desc_; }
  [[nodiscard]] Power power() const;
  /// Refuses a field that has no value.
  [[nodiscard]] long double value(const Field& field, const Operator& op) const;
  [[nodiscard]] long double initial(std::size_t output) const;

 private:
  [[nodiscard]] std::optional<long double> given(std::string_view name) const;
  [[nodiscard]] std::optional<long double> find(std::string_view name) const;
  /// A map's parameter has no default, so that a forgotten `eps` is not 0 in silence.
  [[nodiscard]] std::optional<long double> find(const Field& field, const Operator& op) const;

  const ReductionDesc& desc_;
  const Params* of_call_;
};

/// Appends a value as that type, with no declaration.
void put_scalar(Struct& into, long double value, Type type);

/// An output's NAME_params, or the char that stands in for none. With no `values`, it holds zeros.
Struct own_params_of(const KeyOutput& output, const KernelConfig& config, const Parameters* values);
/// The same within the structs of its wrappers, which add a map's parameters and an initial value.
Struct params_of(std::size_t output, const KernelConfig& config, const Parameters* values);

/// The fields of the operator's parameters, and then those of its map's.
Fields parameter_fields(const KeyOutput& output, const KernelConfig& config);

bool has_parameter(const Operator& op, std::string_view name);

}  // namespace clfold
