// The values of operators' parameters.
#pragma once

#include "operators/operators.hpp"

namespace clfold {

/// Of an output's NAME_params, or of the char that stands in for none.
std::size_t params_alignment(const KeyOutput& output, const KernelConfig& config);
std::int64_t params_bytes(const KeyOutput& output, const KernelConfig& config);

/// A call's own values, then the descriptor's `params`, then its p, eps and correction.
class Parameters {
 public:
  explicit Parameters(const ReductionDesc& desc, const Params* of_call = nullptr)
      : desc_(desc), of_call_(of_call) {}

  /// Refuses a name that no operator has, and a p, eps or correction that a built-in one cannot
  /// take.
  void check() const;
  /// Refuses a value that its field cannot hold, and a p of another kind than the key's. Returns
  /// whether every field has a value.
  [[nodiscard]] bool fit(const KernelConfig& config) const;

  [[nodiscard]] const ReductionDesc& desc() const { return desc_; }
  [[nodiscard]] Power power() const;
  /// Refuses a field that has none.
  [[nodiscard]] long double value(const Field& field, const OperatorFile& file) const;

 private:
  [[nodiscard]] std::optional<long double> find(std::string_view name) const;

  const ReductionDesc& desc_;
  const Params* of_call_;
};

}  // namespace clfold
