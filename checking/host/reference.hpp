// The host reference: docs/results.md, in extended precision, one output at a time.
#pragma once

#include <span>

#include "host/post_reference.hpp"

namespace clfold::checking {

/// What the built-in operator of one `output` makes of the inputs. It refers to `desc`.
class CLFOLD_API Reference {
 public:
  Reference(const ReductionDesc& desc, Buffers inputs, std::size_t output);

  /// The destination's element of that number, in C order.
  [[nodiscard]] Expected at(std::int64_t number) const;

 private:
  [[nodiscard]] Expected of_axes(std::int64_t number) const;
  [[nodiscard]] Expected of_rows(std::int64_t number) const;

  const ReductionDesc& desc_;
  Buffers inputs_;
  Alg alg_;
  Real epsilon_;
  PostReference post_ops_;
  std::vector<std::pair<View, View>> axes_;
  std::optional<RowGroups> groups_;  ///< of ragged data
};

/// Empty if a destination's element of that type is right.
CLFOLD_API std::string describe_mismatch(const Operator& alg, Type type, std::int64_t number,
                                         Real actual, Expected expected);

/// Describes an element of one of the `results` that is not what a built-in operator, that of
/// `output`, should make of the `inputs`. Returns an empty string if all are right, to within the
/// documented accuracy.
CLFOLD_API std::string find_mismatch(const ReductionDesc& desc, const Buffers& inputs,
                                     const Buffers& results, std::size_t output = 0);

}  // namespace clfold::checking
