// Plans for a Partial: folding a piece into its records, merging records, and finishing them.
#pragma once

#include <clfold/partial.hpp>
#include <clfold/plan.hpp>

#include "tensors/descriptor.hpp"

namespace clfold {

/// Why the problem has no partial results; empty if it has.
std::string why_no_partial(const ReductionDesc& desc);

/// The reduction of a whole tensor that comes in pieces, for one target.
class PartialProblem {
 public:
  /// What a launch does with the records that it reads. To upgrade is to merge those of format 1.
  enum Job { merging, upgrading, finishing };

  /// The extents of reduced axes may be `any_extent`.
  PartialProblem(const ReductionDesc& given, const Target& target, const Pins& its_pins);

  /// Checks a piece, and gives it as a problem of its own, whose destination is the records.
  [[nodiscard]] CheckedDesc piece(const Piece& piece) const;

  /// The problem that reads the records of `rows` partial results.
  [[nodiscard]] CheckedDesc records(std::int64_t rows, Job job) const;

  // The plans for those two problems. `target` may allow smaller groups than the constructor's did.
  [[nodiscard]] Plan plan_piece(const CheckedDesc& piece, std::vector<std::int64_t> origin,
                                const Target& target) const;
  [[nodiscard]] Plan plan_records(std::int64_t rows, Job job, const Target& target) const;

  /// The nest that leads to the record of a problem that has only one.
  [[nodiscard]] Nest nest_of_only_output() const;

  /// The computation of the kernel that reads records.
  [[nodiscard]] KernelConfig reading_records(Job job) const;

  /// The size of one partial result's records, as that job reads them.
  [[nodiscard]] std::size_t bytes_for(Job job) const;

  /// The whole problem, with dense inputs, its axes listed, and its destinations filled in. An
  /// unknown extent has its smallest value here.
  CheckedDesc checked;
  /// The same with `keepdims`, and with neither layouts nor post-ops for the destinations.
  CheckedDesc bare;
  Pins pins;
  KernelConfig adding;  ///< what the kernels that write records compute
  std::int64_t outputs = 1;
  std::size_t bytes = 0;  ///< of all the records
  std::string signature;

 private:
  /// Gives a piece its destinations: the records of the outputs in its box.
  void write_to_records(CheckedDesc& problem, const std::vector<std::int64_t>& origin) const;

  [[nodiscard]] std::vector<std::int64_t> given_shape() const;

  KernelConfig finishing_;
  std::bitset<max_rank> open_;  ///< the axes whose extents are unknown
};

}  // namespace clfold
