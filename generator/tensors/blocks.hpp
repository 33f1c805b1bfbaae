// How blocked layouts cut an axis into several of the nest's.
#pragma once

#include <clfold/plan.hpp>
#include <span>

namespace clfold {

/// A tensor's loops along one axis of a shape that it broadcasts to, innermost first.
using AxisParts = std::vector<LayoutAxis>;
AxisParts parts_along(const TensorDesc& tensor, std::size_t axis, std::size_t rank);

/// The steps at which any of the tensors starts a loop, rising from 1. Refuses blocks that do not
/// nest within each other.
std::vector<std::int64_t> common_steps(std::span<const AxisParts> tensors, std::size_t axis);

/// How far the tensor moves for one of the common steps.
std::int64_t stride_at(const AxisParts& parts, std::int64_t step);

/// One of the nest's axes, which moves `step` elements at a time along an axis of the source.
struct SourceLoop {
  std::int64_t step;
  NestAxis axis;  ///< with its extent and the inputs' strides
};

/// The loops along one axis of the broadcast shape, innermost first. They may run into the padding.
std::vector<SourceLoop> loops_along(const ReductionDesc& desc,
                                    const std::vector<std::int64_t>& shape, std::size_t axis,
                                    bool kept);
/// How far along their axis the loops run.
std::int64_t reach_of(const std::vector<SourceLoop>& loops);

/// The fields of an index that count along padded axes, as layers/padding.cl reads them.
struct PaddingFields {
  int count = 0;
  int width = 0;
  int first_bit = 0;  ///< the bits below hold the index that operators see

  /// Narrow fields fit an index of 32 bits, and leave no room for the index that operators see.
  static PaddingFields narrow(int count) { return {count, 30 / count, 0}; }
  static PaddingFields wide(int count, bool uses_index);

  [[nodiscard]] std::int64_t unit(int field) const {
    return std::int64_t{1} << (first_bit + field * width);
  }
  /// The largest extent that a field can count to.
  [[nodiscard]] std::int64_t most() const { return std::int64_t{1} << (width - 1); }
  /// A mask of the top bit of each field.
  [[nodiscard]] std::uint64_t bits() const;
};

/// Whether an input has a block of that axis of their broadcast shape.
bool has_blocks_along(const ReductionDesc& desc, std::size_t axis, std::size_t rank);

/// How many blocks the inputs have among them.
std::size_t source_blocks(const ReductionDesc& desc);

}  // namespace clfold
