// Parts of a problem on host memory that is too large to go to the device at once.
#pragma once

#include <span>

#include "host/boxes.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {

/// The bytes of one element of each source, together.
std::size_t element_bytes_of(const ReductionDesc& desc);

/// The first destination, without the axis that q, k or bins add. For an operator that applies, it
/// is a tensor with one element for each output.
TensorDesc results_of(const CheckedDesc& checked);

/// The problem that computes one box of the destinations. A box that lacks the axis of the results'
/// values takes all of them. No tensor may have blocks.
ReductionDesc tile_of(const ReductionDesc& given, const CheckedDesc& whole, const Box& results);

/// Returns memory in which the view is dense and in C order, and changes the view to match. If its
/// elements have to be copied, they go into `packed`.
std::span<const std::byte> in_c_order(TensorDesc& view, std::span<const std::byte> host,
                                      std::vector<std::byte>& packed);

/// The same for a view whose elements are far apart. Any other view stays as it is.
std::span<const std::byte> compact(TensorDesc& view, std::span<const std::byte> host,
                                   std::vector<std::byte>& packed);

}  // namespace clfold
