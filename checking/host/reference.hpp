// The host reference: docs/results.md, in extended precision, one output at a time.
#pragma once

#include <mutex>

#include "host/host_lists.hpp"
#include "host/scalar.hpp"
#include "host/view.hpp"

namespace clfold::checking {

/// A result before it is narrowed, and how far from it the device's may be.
struct Expected {
  Real value = 0;
  Real tolerance = 0;
  /// A pole, an overflow or the edge of a domain lies within the tolerance, so any value will do.
  bool undecided = false;
  Real imaginary = 0;
};

/// The inputs that a built-in operator takes, if its map only chooses among them. For anything else
/// the host has no reference, and this gives none.
CLFOLD_API std::vector<std::size_t> inputs_taken(const Operator& op);
inline bool has_reference(const Operator& op) { return !inputs_taken(op).empty(); }

/// Whether a post-op adds to what the destination held. Checks keep those earlier values in one
/// more buffer after the call's inputs.
CLFOLD_API bool accumulates(const OutputDesc& dst);

/// The host's post-ops, which carry a result's tolerance along with it.
class CLFOLD_API PostReference {
 public:
  /// `epsilon` is that of f32, unless the device is sure to work in f64.
  PostReference(const ReductionDesc& desc, const Buffers& inputs, std::size_t output, Real epsilon);

  /// For the destination's element of that number, in C order.
  [[nodiscard]] Expected apply(Expected result, std::int64_t number) const;

 private:
  struct Step {
    PostOp post_op;
    TensorDesc operand{};  ///< its tensor, or the destination
    View view{};
    std::span<const std::byte> bytes{};
  };

  std::vector<Step> steps_;
  Real epsilon_;
};

struct Elements;
struct Run;

/// What an operator that applies needs of an output: a result is made of x - center, and of the
/// scale.
struct Summary {
  Real center = 0;
  Real scale = 1;
};

/// What the built-in operator of one `output` makes of the inputs. It refers to `desc`.
class CLFOLD_API Reference {
 public:
  Reference(const ReductionDesc& desc, Buffers inputs, std::size_t output);

  /// The destination's element of that number, in C order.
  [[nodiscard]] Expected at(std::int64_t number) const;

 private:
  /// Calls use(elements, rows) for the output of that number. `rows` are those of ragged data.
  template <class Use>
  auto with_elements(std::int64_t output, Use use) const;
  /// All the values of the result of that number.
  [[nodiscard]] std::vector<Expected> of_output(std::int64_t number) const;
  /// For an operator that has a result for each element.
  [[nodiscard]] Expected of_element(std::int64_t number) const;
  [[nodiscard]] Summary summary_of(std::int64_t output) const;
  [[nodiscard]] std::array<Run, max_sources + 1> runs_of(std::int64_t kept) const;
  [[nodiscard]] std::vector<Expected> values_of(const Elements& elements, bool has_none) const;
  [[nodiscard]] Expected of_elements(const Elements& elements, bool has_none) const;

  const ReductionDesc& desc_;
  Buffers inputs_;
  Alg alg_;
  std::vector<std::size_t> taken_;
  std::optional<Scalar> initial_;
  Type dst_type_;
  Real epsilon_;
  PostReference post_ops_;
  std::vector<std::pair<View, View>> axes_;
  std::optional<RowGroups> groups_;                               ///< of ragged data
  std::int64_t values_;                                           ///< of one result
  mutable std::map<std::int64_t, std::vector<Expected>> recent_;  ///< results of several values
  mutable std::mutex mutex_;

  // For an operator that has a result for each element.
  struct KnownSummary {
    std::once_flag found;
    Summary summary;
  };
  std::array<View, 2> numbering_;  ///< from an element's number to its output's, and to its index
  std::vector<std::int64_t> row_groups_;  ///< the segment or bin of each row, or -1
  mutable std::vector<KnownSummary> summaries_;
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
