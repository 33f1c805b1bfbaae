// Plans for a Partial: folding a piece into its records, merging records, and finishing them.
#pragma once

#include <bitset>
#include <clfold/partial.hpp>

namespace clfold {

/// Of results/record.cl, which is the same on every target.
std::int64_t record_bytes(const KernelConfig& config);

/// Whether the kernel reads or writes records, whose states must not depend on the device.
bool has_records(const KernelConfig& config);

/// A reduction of a whole tensor, for one target.
class Whole {
 public:
  /// Checks the descriptor.
  Whole(const ReductionDesc& given, const Target& target, const Pins& its_pins);

  /// Checks a piece, and gives it as a problem of its own.
  [[nodiscard]] ReductionDesc piece_desc(const Piece& piece) const;
  /// `piece` is from piece_desc. The target may allow smaller groups than the first did.
  [[nodiscard]] Plan plan_piece(const ReductionDesc& piece, std::vector<std::int64_t> origin,
                                const Target& target) const;
  /// For the records of `rows` partial results, which it finishes, or else adds to those of
  /// another.
  [[nodiscard]] Plan plan_records(std::int64_t rows, bool finishes, const Target& target) const;
  /// The key of that plan, from one that has its ranks and index_bits.
  static KernelConfig records_key(KernelConfig config, const Target& target);

  /// With dense inputs, with its axes listed, and with no layout that follows another.
  ReductionDesc desc;
  /// The same with `keepdims`, and with neither layouts nor post-ops for the destinations.
  ReductionDesc bare;
  std::vector<TensorDesc> dsts;
  std::vector<std::int64_t> shape;
  std::bitset<max_rank> reduced;
  Pins pins;
  KernelConfig adding;     ///< the computation of kernels that write records
  KernelConfig finishing;  ///< and of the one that writes results
  std::int64_t outputs = 0;
  std::size_t bytes = 0;  ///< of all the records
  std::string signature;

 private:
  /// The records of the outputs in a box, once for each destination.
  [[nodiscard]] std::vector<TensorDesc> records_of(const std::vector<std::int64_t>& box,
                                                   const std::vector<std::int64_t>& origin) const;
};

}  // namespace clfold
