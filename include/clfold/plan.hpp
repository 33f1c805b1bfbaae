// How a descriptor is computed on a target.
#pragma once

#include <array>
#include <clfold/key.hpp>
#include <memory>

namespace clfold {

namespace detail {
struct ResultMap;
}

struct NestAxis {
  std::int64_t extent = 1;
  std::int64_t src_stride = 0;    ///< in the leading input; never negative
  std::int64_t index_stride = 0;  ///< of a reduced axis, if an operator uses indices
  std::array<std::int64_t, max_inputs> input_strides{};
  std::array<std::int64_t, max_outputs> dst_strides{};  ///< 0 where a destination lacks the axis
  std::array<std::int64_t, max_sources + 1 - max_inputs> more_input_strides{};
};

/// A problem as loops, fastest in memory first. Each list has at least one axis. For ragged data
/// the one reduced axis is of the rows to walk, and the last kept one is of the segments or bins.
struct Nest {
  std::vector<NestAxis> kept{};
  std::vector<NestAxis> reduced{};
  std::size_t lead = 0;  ///< the input with the most bytes, which orders the axes
  std::array<std::int64_t, max_inputs> input_offsets{};
  std::array<std::int64_t, max_outputs> dst_offsets{};
  std::int64_t index_offset = 0;
  std::int64_t source_rows = 0;    ///< of ragged data
  std::int64_t count = 0;          ///< of the elements that an output folds, without padding
  std::uint64_t padding_bits = 0;  ///< as in the key
  /// With blocks or post-ops, the first destination's strides and offset only number the results.
  /// This then gives their places.
  std::shared_ptr<const detail::ResultMap> results{};
  std::array<std::int64_t, max_sources + 1 - max_inputs> more_input_offsets{};

  [[nodiscard]] std::int64_t src_offset() const {
    return lead < max_inputs ? input_offsets.at(lead) : more_input_offsets.at(lead - max_inputs);
  }
};

/// One launch, of `groups` x `splits` work-groups.
struct Phase {
  Nest nest{};
  KernelConfig config{};
  std::int64_t block_outputs = 1;           ///< outputs that a group takes at a time
  std::int64_t groups = 1;                  ///< groups that take the blocks in turn
  std::int64_t splits = 1;                  ///< groups that share each block
  std::int64_t stacked_rows = 1;            ///< steps along reduced[0] that are read as one row
  std::vector<std::string_view> reasons{};  ///< why, a line for each choice; static text
};

struct Plan {
  std::vector<Phase> phases{};  ///< nearly always one; none for an empty destination
  std::size_t workspace_bytes = 0;
};

/// Checks, simplifies and plans. Needs no device.
CLFOLD_API Plan plan(const ReductionDesc& desc, const Target& target, const Pins& pins = {});

/// The nest, key, launch and reasons of each phase.
CLFOLD_API std::ostream& operator<<(std::ostream& out, const Plan& plan);

/// The kernels of all phases as one file that compiles alone. Names in the later kernels start with
/// "second_", "third_" and "fourth_".
CLFOLD_API std::string generate(const Plan& plan, const Target& target);

}  // namespace clfold
